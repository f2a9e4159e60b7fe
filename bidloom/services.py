"""Settings to adapters: the only place that chooses. Each is made, and imported, on first use."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, override

from bidloom.errors import BadInput
from bidloom.settings import Settings, load_settings
from bidloom.storage.files import Files

if TYPE_CHECKING:
    from azure.core.credentials import TokenCredential
    from azure.core.credentials_async import AsyncTokenCredential
    from standardwebhooks import Webhook

    from bidloom.agents.classifier import Classifier
    from bidloom.agents.research import Researcher
    from bidloom.enterprise.sources import Enterprise
    from bidloom.library.library import Library
    from bidloom.notify.channel import Channel
    from bidloom.runs.store import RunStore
    from bidloom.storage.observed import ObservedFiles
    from bidloom.writing.model import Writer
    from bidloom.writing.style import StyleGuide


class _once[T](cached_property[T]):
    """Parallel steps must share one adapter: it holds the caps that apply across runs."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        super().__init__(make)
        self._making = threading.RLock()

    @override
    def __get__(self, instance: Any, owner: type | None = None) -> T:  # type: ignore[override]
        with self._making:
            made: T = super().__get__(instance, owner)
        return made


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def check(self) -> None:
        """Meet every bad setting now, rather than in the middle of a run."""
        for name in ("runs", "channels", "approval_verifier", "writer", "researcher"):
            getattr(self, name)
        for name in ("outline", "enterprise"):
            getattr(self, name)
        if self.settings.word_template:
            from bidloom.exports.bundle import check_template

            check_template(self.settings.word_template)

    @_once
    def credential(self) -> "TokenCredential":
        from azure.identity import DefaultAzureCredential

        return DefaultAzureCredential()

    @_once
    def async_credential(self) -> "AsyncTokenCredential":
        from azure.identity.aio import DefaultAzureCredential

        return DefaultAzureCredential()

    @_once
    def runs(self) -> "RunStore":
        from bidloom.runs.store import RunStore

        hub = self.settings.task_hub
        return RunStore(self._files("runs", hub), self.published, hub)

    @_once
    def published(self) -> "ObservedFiles":
        from bidloom.storage.observed import ObservedFiles

        return ObservedFiles(self._files("proposals"))

    @_once
    def uploads(self) -> Files:
        return self._files("uploads")

    @_once
    def library(self) -> "Library":
        from bidloom.library.embedded import open_library

        return open_library(self.settings.home / "library", self.settings.embedding_model)

    @_once
    def guide(self) -> "StyleGuide":
        from bidloom.writing.style import load_guide

        return load_guide(self.settings.style_guide)

    @_once
    def outline(self) -> list[str]:
        from bidloom.writing.outline import load_outline

        return load_outline(self.settings.outline) if self.settings.outline else []

    @_once
    def writer(self) -> "Writer":
        from bidloom.agents.writer import open_writer
        from bidloom.writing.reuse import ReuseWriter

        agents = open_writer(self.settings, self.guide, lambda: self.async_credential)
        return agents or ReuseWriter(self.guide)

    @_once
    def classifier(self) -> "Classifier | None":
        from bidloom.agents.classifier import open_classifier

        return open_classifier(self.settings, lambda: self.async_credential)

    @_once
    def researcher(self) -> "Researcher | None":
        from bidloom.agents.research import open_researcher

        return open_researcher(self.settings, lambda: self.async_credential)

    @_once
    def enterprise(self) -> "Enterprise | None":
        if self.settings.enterprise is None:
            return None
        from bidloom.enterprise.sources import open_enterprise

        return open_enterprise(self.settings.enterprise)

    @_once
    def channels(self) -> "list[Channel]":
        settings = self.settings
        channels: list[Channel] = []
        if settings.notify_url:
            from bidloom.notify.signing import signer
            from bidloom.notify.webhook import WebhookChannel

            if settings.notify_secret is None:
                raise BadInput("BIDLOOM_NOTIFY_URL needs BIDLOOM_NOTIFY_SECRET, to sign events.")
            signs = signer(settings.notify_secret, "BIDLOOM_NOTIFY_SECRET")
            channels.append(WebhookChannel(settings.notify_url, signs))
        return channels

    @_once
    def approval_verifier(self) -> "Webhook | None":
        from bidloom.notify.signing import signer

        secret = self.settings.approval_secret
        return signer(secret, "BIDLOOM_APPROVAL_SECRET") if secret else None

    @_once
    def entra(self) -> None:
        return None

    def link_to(self, run_id: str) -> str | None:
        base = self.settings.public_url
        return f"{base.rstrip('/')}/runs/{run_id}" if base else None

    def _files(self, kind: str, part: str = "") -> Files:
        from bidloom.storage.folder import Folder

        return Folder(self.settings.home / kind / part)


_current: Services | None = None


def services() -> Services:
    """The process's services. Functions are called by the host, so they cannot be handed any."""
    return _current or use(Services(load_settings()))


def use(chosen: Services) -> Services:
    global _current
    _current = chosen
    return chosen
