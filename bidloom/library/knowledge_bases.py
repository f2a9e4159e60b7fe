"""What Bidloom creates in Azure AI Search: twice an index, a knowledge source and a base."""

from typing import NamedTuple

from azure.search.documents.indexes import SearchIndexClient
from azure.search.documents.indexes import models as search
from azure.search.documents.knowledgebases.models import KnowledgeRetrievalMinimalReasoningEffort

from bidloom.library.foundry import DIMENSIONS, FoundryEmbedder

_DEFAULT = "default"


class Names(NamedTuple):
    search_index: str
    source: str
    base: str

    @classmethod
    def of(cls, prefix: str, part: str) -> "Names":
        return cls(f"{prefix}-{part}", f"{prefix}-{part}-source", f"{prefix}-{part}-base")


def create_or_update(client: SearchIndexClient, names: Names, embedder: FoundryEmbedder) -> None:
    client.create_or_update_index(_index(names, embedder))
    parameters = search.SearchIndexKnowledgeSourceParameters(
        search_index_name=names.search_index, semantic_configuration_name=_DEFAULT
    )
    client.create_or_update_knowledge_source(
        search.SearchIndexKnowledgeSource(name=names.source, search_index_parameters=parameters)
    )
    # A requirement is already one query, so no model plans it or words the answer.
    client.create_or_update_knowledge_base(
        search.KnowledgeBase(
            name=names.base,
            knowledge_sources=[search.KnowledgeSourceReference(name=names.source)],
            retrieval_reasoning_effort=KnowledgeRetrievalMinimalReasoningEffort(),
            output_mode="extractiveData",
        )
    )


def _index(names: Names, embedder: FoundryEmbedder) -> search.SearchIndex:
    vectorizer = search.AzureOpenAIVectorizer(
        vectorizer_name=_DEFAULT,
        parameters=search.AzureOpenAIVectorizerParameters(
            resource_url=embedder.resource_url,
            deployment_name=embedder.deployment,
            model_name=embedder.model,
        ),
    )
    profile = search.VectorSearchProfile(
        name=_DEFAULT, algorithm_configuration_name=_DEFAULT, vectorizer_name=_DEFAULT
    )
    ranked_by = search.SemanticPrioritizedFields(
        title_field=search.SemanticField(field_name="title"),
        content_fields=[search.SemanticField(field_name="text")],
    )
    return search.SearchIndex(
        name=names.search_index,
        fields=[
            search.SimpleField(name="key", type="Edm.String", key=True, filterable=True),
            search.SimpleField(name="volume", type="Edm.String", filterable=True),
            search.SimpleField(name="kind", type="Edm.String", filterable=True),
            search.SearchableField(name="title", analyzer_name="en.microsoft"),
            search.SearchableField(name="text", analyzer_name="en.microsoft"),
            search.SearchField(
                name="vector",
                type="Collection(Edm.Single)",
                searchable=True,
                retrievable=False,
                stored=False,
                vector_search_dimensions=DIMENSIONS,
                vector_search_profile_name=_DEFAULT,
            ),
        ],
        vector_search=search.VectorSearch(
            algorithms=[search.HnswAlgorithmConfiguration(name=_DEFAULT)],
            profiles=[profile],
            vectorizers=[vectorizer],
        ),
        semantic_search=search.SemanticSearch(
            default_configuration_name=_DEFAULT,
            configurations=[
                search.SemanticConfiguration(name=_DEFAULT, prioritized_fields=ranked_by)
            ],
        ),
    )
