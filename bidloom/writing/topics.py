"""What proposals are made of, and which of those topics a heading or a requirement is about."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from bidloom.library.model import Passage
from bidloom.text.words import terms
from bidloom.writing.model import SUMMARY


class Topic(NamedTuple):
    id: str
    title: str
    question: str  # what an expert is asked when the library has nothing
    cues: str  # words that point to it, in English and Spanish
    search: str = ""  # finds it in the firm's reference documents
    always: bool = True  # the default outline has it even when nothing asks for it


# In the order of the default outline.
_TOPICS = (
    Topic(
        SUMMARY,
        "Executive summary",
        "why the buyer should choose us",
        "summary abstract transmittal letter resumen ejecutivo",
    ),
    Topic(
        "situation",
        "Customer situation",
        "the buyer's situation, and what they want to change",
        "situation understanding background context crm antecedentes entendimiento",
    ),
    Topic(
        "architecture",
        "Recommended architecture",
        "the solution that we recommend, and its main parts",
        "architecture solution technical design platform system software application integration "
        "interface api database hosting cloud infrastructure functional feature pipeline dashboard "
        "model arquitectura solución técnica sistema plataforma",
        "Our reference architecture and design principles",
    ),
    Topic(
        "services",
        "Services used",
        "the services that we will provide",
        "services scope deliverables tasks catalogue training documentation handover "
        "servicios alcance entregables capacitación",
        "The services that we offer",
    ),
    Topic(
        "timeline",
        "Timeline",
        "the phases of the work and their dates",
        "timeline schedule timetable milestone phase roadmap implementation mobilisation plan "
        "delivery rollout transition cronograma plazo fases",
        "The phases of our delivery method",
    ),
    Topic(
        "security",
        "Security",
        "how we will protect the buyer's data and systems",
        "security privacy encryption confidentiality authentication password vulnerability "
        "penetration breach cyber protection gdpr hipaa soc fedramp 27001 firewall residency "
        "seguridad confidencialidad privacidad",
        "How we protect customer data: security certification, encryption and access",
    ),
    Topic(
        "governance",
        "Governance",
        "how the work will be governed and reported",
        "governance management steering risk escalation meeting quality oversight audit "
        "responsible ethics gobierno gestión riesgos calidad",
        "How we govern a project, manage risks and report progress",
    ),
    Topic(
        "support",
        "Support and service levels",
        "the support and service levels that we will offer",
        "support maintenance helpdesk desk sla uptime availability warranty upgrade recovery "
        "continuity backup soporte mantenimiento garantía",
        "Our support hours and service levels",
        always=False,
    ),
    Topic(
        "metrics",
        "Success metrics",
        "the measures of success, and the targets that we will commit to",
        "success metrics kpi outcome results benefits target measure reduce cut baseline goal "
        "objective resultados indicadores objetivos",
    ),
    Topic(
        "experience",
        "Relevant experience",
        "comparable work that we have delivered, and who can vouch for it",
        "experience references qualifications company firm corporate profile credentials past "
        "comparable similar founded insurance experiencia referencias empresa",
        "Company profile: who we are and what we do",
        always=False,
    ),
    Topic(
        "team",
        "Team",
        "who will do the work, and their experience",
        "team staffing personnel people resumes cv roles subcontractor equipo personal",
        "Our team and its qualifications",
        always=False,
    ),
    Topic(
        "lessons",
        "Lessons applied",
        "what earlier work taught us that applies here",
        "lessons learned learnt retrospective lecciones",
        "Lessons learned from past projects",
    ),
    Topic(
        "future",
        "Future expansion",
        "what could follow once this work is done",
        "future expansion later beyond innovation futuro",
    ),
    Topic(
        "criteria",
        "Evaluation criteria",
        "how we meet the buyer's criteria",
        "evaluation criteria scoring evaluación criterios",
        always=False,
    ),
    Topic(
        "price",
        "Pricing",
        "our price for this work, and what it assumes",
        "price pricing cost fee budget commercial invoice payment funding precio costo económica",
        always=False,
    ),
)
TOPICS = {topic.id: topic for topic in _TOPICS}
# These are told by their headings alone: their cues are everyday words in a requirement.
_NARRATIVE = {SUMMARY, "situation", "lessons", "future"}
# Most headings mention a system or a service, so any more particular cue outweighs them.
_BROAD = {"architecture", "services"}
_FAINT = frozenset(
    terms("management plan delivery meeting quality responsible past model later transition")
)
_BY_CUE = {term: topic.id for topic in _TOPICS for term in terms(topic.cues)}


def _votes(text: str) -> Counter[str]:
    votes = Counter[str]()
    for term in dict.fromkeys(terms(text)):
        if topic := _BY_CUE.get(term):
            votes[topic] += 1 if term in _FAINT else 2 if topic in _BROAD else 3
    return votes


@lru_cache(maxsize=4096)
def topics_in(title: str) -> tuple[str, ...]:
    """The topics that a heading names, the strongest first."""
    return tuple(topic for topic, _ in _votes(title).most_common())


def topic_of(text: str, heading: str = "") -> str | None:
    """Where a requirement belongs. A word in its heading counts for three in its text."""
    votes = _votes(text)
    for topic, weight in _votes(heading).items():
        votes[topic] += 3 * weight
    return next((topic for topic, _ in votes.most_common() if topic not in _NARRATIVE), None)


def plain_topic(heading: str) -> str | None:
    """The topic that a heading names beyond doubt: no everyday word is enough."""
    votes = _votes(heading).most_common(1)
    return next((t for t, weight in votes if weight > 2 and t not in _NARRATIVE), None)


def topic_of_passage(passage: Passage) -> str | None:
    """By the nearest heading that names one. A bid's title names a project, never a topic."""
    trail = [*reversed(passage.heading.split(" > ")), "" if passage.case else passage.title]
    return next((topics[0] for topics in map(topics_in, trail) if topics), None)
