"""Adds to the library: works out what is new, and embeds and indexes only that."""

import re
import time
import unicodedata
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np

from bidloom.documents.model import Document
from bidloom.errors import BadInput, BidloomError
from bidloom.library.bundles import Bundle
from bidloom.library.embedding import Embedder, Space, Vectors, compact
from bidloom.library.index import Index
from bidloom.library.model import Action, AddReport, Change, Entry
from bidloom.library.reading import Reading, read_bundle
from bidloom.library.shelf import Catalogue, Chunk, Holding, Shelf, Volume
from bidloom.record import digest

type Progress = Callable[[int, int, str], None]  # entries done, entries in all, the next one's name

_COMMIT_SECONDS = 20  # so that an interrupted run keeps most of its work


class Intake:
    """One run of adding or removing."""

    def __init__(
        self, shelf: Shelf, index: Index, embedder: Embedder, *, dry_run: bool = False
    ) -> None:
        self._shelf, self._index, self._embedder = shelf, index, embedder
        self._dry_run = dry_run
        self._start = shelf.catalogue()
        self._held = dict(self._start.holdings)  # as it will be
        self._by_origin = {held.origin: held for held in self._held.values()}
        self._by_source = {held.source: held for held in self._held.values()}
        self._by_files = {tuple(held.entry.files): held for held in self._held.values()}
        self._pending: dict[str, Holding | None] = {}
        self._committed_at = time.monotonic()
        self._embedded = 0
        self._prepared = False
        self.changes: list[Change] = []

    def add(
        self, bundles: Sequence[Bundle], folders: Collection[str], progress: Progress | None
    ) -> AddReport:
        """Entries that came from `folders` and are no longer there are removed."""
        origins = {bundle.origin for bundle in bundles}
        inside = tuple(f"{folder.rstrip('/')}/" for folder in folders)
        closed = tuple(change.name for change in self.changes if change.action == "failed")

        def gone(held: Holding) -> bool:
            if held.origin in origins or any(f.startswith(closed) for f in held.entry.files):
                return False
            return held.origin.startswith(inside)

        for done, bundle in enumerate(bundles):
            if progress:
                progress(done, len(bundles), bundle.name)
            self._add(bundle, lambda held: gone(held) or _has_left(held, origins))
            if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
                self.commit()
        for held in [held for held in self._held.values() if gone(held)]:
            self.remove(held, "its files are gone")
        self.commit()
        return AddReport(changes=self.changes, embedded=self._embedded, dry_run=self._dry_run)

    def redo(self, progress: Progress | None) -> AddReport:
        """In one commit, so that the library never holds the vectors of two models."""
        for done, held in enumerate(self._start.holdings.values()):
            if progress:
                progress(done, len(self._held), held.entry.id)
            chunks = self._shelf.volume(held.volume).chunks()
            reading = Reading(held.entry, chunks, self._shelf.opportunity(held.volume))
            self.put(reading, held.entry.id, held.origin, held.source, held)
        self.commit()
        return AddReport(changes=self.changes, embedded=self._embedded)

    def _add(self, bundle: Bundle, vacated: Callable[[Holding], bool]) -> None:
        data = {}
        for file in bundle.sources:
            try:
                data[file.origin] = file.read()
            except (OSError, BadInput) as error:
                self._note("failed", file.name, reason=getattr(error, "strerror", "") or str(error))
                return
        source = digest(*(data[file.origin] for file in bundle.sources))
        before = self._current(self._by_origin.get(bundle.origin))
        if before and before.source == source:
            self._note("unchanged", bundle.name, before.entry)
            return
        if not before and (twin := self._current(self._by_source.get(source))):
            if not vacated(twin):
                self._note("unchanged", bundle.name, twin.entry, f"the same as {twin.entry.id}")
                return
            before = twin
        namesake = self._current(self._by_files.get(tuple(file.name for file in bundle.sources)))
        if not before and namesake and (vacated(namesake) or not _is_path(bundle.origin)):
            before = namesake
        faults: list[Change] = []
        reading = read_bundle(bundle, data, faults)
        self.changes += faults
        failed = any(fault.action == "failed" for fault in faults)
        if before and failed:
            self._note("unchanged", bundle.name, before.entry, "the earlier version is kept")
        elif reading:
            # With no digest, a case that lacks a file is read, and the fault reported, every time.
            self.put(reading, bundle.name, bundle.origin, "" if failed else source, before)
        elif before:
            self.remove(before, "nothing in it can be cited any more")

    def put(
        self, reading: Reading, name: str, origin: str, source: str, before: Holding | None
    ) -> Entry:
        id = before.entry.id if before else self._free_id(name, origin)
        case = reading.entry.case and reading.entry.case.model_copy(update={"id": id})
        entry = reading.entry.model_copy(update={"id": id, "case": case})
        parts = (case, *reading.chunks, *reading.calls)
        content = digest(*(part.model_dump_json(exclude={"row"}) for part in parts if part))
        held = Holding(entry=entry, origin=origin, source=source, content=content, volume="")
        if not self._dry_run:
            held = self._store(held, reading.chunks, reading.calls, before)
        self._pending[id] = self._held[id] = self._by_source[source] = held
        same = before and before.content == content
        self._note("unchanged" if same else "updated" if before else "added", name, entry)
        return entry

    def remove(self, held: Holding, reason: str = "") -> None:
        del self._held[held.entry.id]
        self._pending[held.entry.id] = None
        self._note("removed", held.entry.files[0], held.entry, reason)

    def commit(self) -> None:
        pending, self._pending = self._pending, {}
        if self._dry_run or not pending:
            return
        fresh = [held for held in pending.values() if held]
        self._index.settle(fresh)
        space = self._start.space
        if fresh and space.model != self._embedder.name:
            space = Space.of(self._embedder)

        def change(now: Catalogue) -> Catalogue:
            holdings = dict(now.holdings)
            for id, held in pending.items():
                rival = holdings.pop(id, None)
                if held and rival and _is_stranger(rival, held, self._start.holdings.get(id)):
                    holdings[id], held = rival, _renamed(held, _distinct(id, held.origin))
                if held:
                    holdings[held.entry.id] = held
            if fresh and holdings.keys() & now.holdings.keys() - pending.keys():
                check_model(now, self._embedder)
            return Catalogue(space=space if fresh else now.space, holdings=holdings)

        before, self._start = self._shelf.commit(change)
        for name in before.by_volume.keys() - self._start.by_volume.keys():
            self._index.drop(before.by_volume[name])
            self._shelf.discard(name)
        self._committed_at = time.monotonic()

    def _store(
        self, held: Holding, chunks: list[Chunk], calls: list[Document], before: Holding | None
    ) -> Holding:
        if not self._prepared:
            self._index.prepare()
            self._prepared = True
        vectors: dict[str, Vectors] = {}
        if before and self._start.space.model == self._embedder.name:
            old = self._shelf.volume(before.volume)
            for chunk in old.chunks():
                vectors.update(zip(chunk.texts, old.rows(chunk), strict=True))
        texts = [text for chunk in chunks for text in chunk.texts]
        if new := [text for text in dict.fromkeys(texts) if text not in vectors]:
            vectors.update(zip(new, compact(self._embedder.embed(new)), strict=True))
            self._embedded += len(new)
        volume = Volume.of(chunks, np.stack([vectors[text] for text in texts]))
        held = held.model_copy(update={"volume": self._shelf.store(volume, calls)})
        self._index.put(held, volume)
        return held

    def _current(self, held: Holding | None) -> Holding | None:
        """Unless this run has replaced or removed it."""
        return held if held and self._held.get(held.entry.id) is held else None

    def _free_id(self, name: str, origin: str) -> str:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        id = re.sub(r"[^a-z0-9]+", "-", plain)[:60].strip("-")
        return id if id and id not in self._held else _distinct(id or "entry", origin)

    def _note(
        self, action: Action, name: str, entry: Entry | None = None, reason: str = ""
    ) -> None:
        self.changes.append(Change(action=action, name=name, entry=entry, reason=reason))


def check_model(catalogue: Catalogue, embedder: Embedder) -> None:
    if catalogue.holdings and catalogue.space.model != embedder.name:
        raise BidloomError(
            f"The library was embedded with {catalogue.space.model}, but the settings name "
            f"{embedder.name}. Change the setting back, or run `bidloom library reindex`."
        )


def _is_path(origin: str) -> bool:
    return Path(origin).is_absolute()


def _has_left(held: Holding, origins: Collection[str]) -> bool:
    """Whether an entry's files have moved, so that the same files elsewhere are its own."""
    if held.origin in origins:
        return False
    place = Path(held.origin)
    if held.entry.case and not held.origin.endswith("/"):
        place = place.parent
    return not _is_path(held.origin) or not place.exists()


def _is_stranger(rival: Holding, held: Holding, expected: Holding | None) -> bool:
    """Whether another writer has meanwhile given this id to something else."""
    ours = (held.origin, expected and expected.origin)
    return rival.origin not in ours and rival.content != held.content


def _distinct(id: str, origin: str) -> str:
    return f"{id}-{digest(origin, length=6)}"


def _renamed(held: Holding, id: str) -> Holding:
    case = held.entry.case and held.entry.case.model_copy(update={"id": id})
    entry = held.entry.model_copy(update={"id": id, "case": case})
    return held.model_copy(update={"entry": entry})
