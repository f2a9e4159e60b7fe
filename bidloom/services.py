"""Settings to adapters: the only place that chooses."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from bidloom.settings import Settings, load_settings

if TYPE_CHECKING:
    from bidloom.library.library import Library


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @cached_property
    def library(self) -> "Library":
        from bidloom.library.embedded import open_library

        return open_library(self.settings.home / "library", self.settings.embedding_model)


@cache
def services() -> Services:
    return Services(load_settings())
