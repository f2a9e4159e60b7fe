"""The real embedding model, loaded once and asked once for each text."""

from functools import cache

import numpy as np

from bidloom.library.local_model import LocalModel
from bidloom.settings import Settings


class RememberingModel:
    name = Settings.model_fields["embedding_model"].default

    def __init__(self):
        model = LocalModel(self.name)
        self._vector = cache(lambda text: model.embed([text])[0])

    def embed(self, texts):
        return np.stack([self._vector(text) for text in texts])


MODEL = RememberingModel()
