"""One run of adding: works out which entries are new, changed, moved or gone."""

import re
import time
import unicodedata
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from bidloom.errors import BadInput
from bidloom.library.bundles import Bundle
from bidloom.library.model import Action, Change, Entry
from bidloom.library.reading import Reading, read_bundle, reread
from bidloom.library.shelf import Holding, Shelf
from bidloom.library.staging import Staging, distinct_id
from bidloom.record import digest

type Progress = Callable[[int, int, str], None]  # entries done, entries in all, the next one's name

_COMMIT_SECONDS = 20  # so that an interrupted run keeps most of its work


class Intake:
    """With no `staging` it is a dry run. `folders` are those handed in whole: an entry that came
    from one of them and is no longer there is removed."""

    def __init__(
        self, shelf: Shelf, staging: Staging | None, folders: Collection[str], changes: list[Change]
    ) -> None:
        self._shelf, self._staging, self.changes = shelf, staging, changes
        self._folders = tuple(f"{folder.rstrip('/')}/" for folder in folders)
        self._unopened = tuple(change.name for change in changes if change.action == "failed")
        self._held = dict((staging.start if staging else shelf.catalogue()).holdings)
        self._by_origin = {held.origin: held for held in self._held.values()}
        self._by_source = {held.source: held for held in self._held.values()}
        self._by_files = {tuple(held.entry.files): held for held in self._held.values()}
        self._origins: set[str] = set()

    def add(self, bundles: Sequence[Bundle], progress: Progress | None) -> None:
        self._origins = {bundle.origin for bundle in bundles}
        committed = time.monotonic()
        for done, bundle in enumerate(bundles):
            if progress:
                progress(done, len(bundles), bundle.name)
            if (data := self._bytes(bundle)) is not None:
                self._add(bundle, data)
            if self._staging and time.monotonic() - committed > _COMMIT_SECONDS:
                self._staging.commit()
                committed = time.monotonic()
        for held in [held for held in self._held.values() if self._is_gone(held)]:
            self._remove(held, "its files are gone")

    def _bytes(self, bundle: Bundle) -> dict[str, bytes] | None:
        data = {}
        for file in bundle.sources:
            try:
                data[file.origin] = file.read()
            except (OSError, BadInput) as error:
                self._note("failed", file.name, reason=getattr(error, "strerror", "") or str(error))
                return None
        return data

    def _add(self, bundle: Bundle, data: dict[str, bytes]) -> None:
        source = digest(*data.values())
        before = self._current(self._by_origin.get(bundle.origin))
        if before and before.source == source:
            self._note("unchanged", bundle.name, before.entry)
            return
        twin = None if before else self._current(self._by_source.get(source))
        if twin and not self._has_left(twin):
            self._note(
                "unchanged", bundle.name, twin.entry, f"{bundle.own[0].name} is a copy of it"
            )
            return
        before = before or twin or self._namesake(bundle)
        # Some files of a case, handed in on their own, leave its other files as they were.
        in_part = before and before.entry.case and not bundle.origin.startswith(self._folders)
        earlier = reread(self._shelf, before) if before and in_part else None
        faults: list[Change] = []
        reading = read_bundle(bundle, data, faults, earlier)
        self.changes += faults
        failed = any(fault.action == "failed" for fault in faults)
        if before and failed:
            self._note("unchanged", bundle.name, before.entry, "the earlier version is kept")
        elif reading:
            # With no digest, a case that lacks a file is read, and the fault reported, every time.
            self._put(bundle, reading, "" if failed else source, before)
        elif before:
            self._remove(before, "nothing in it can be cited any more")

    def _put(self, bundle: Bundle, reading: Reading, source: str, before: Holding | None) -> None:
        id = before.entry.id if before else self._free_id(bundle)
        held = reading.holding(id, bundle.origin, source)
        if self._staging:
            held = self._staging.put(held, reading, before)
        self._held[id] = self._by_source[source] = held
        same = before and before.content == held.content
        self._note(
            "unchanged" if same else "updated" if before else "added", bundle.name, held.entry
        )

    def _remove(self, held: Holding, reason: str) -> None:
        del self._held[held.entry.id]
        if self._staging:
            self._staging.remove(held.entry.id)
        self._note("removed", held.entry.files[0], held.entry, reason)

    def _namesake(self, bundle: Bundle) -> Holding | None:
        """The entry with these very file names, if they were moved or are uploaded afresh."""
        held = self._current(self._by_files.get(tuple(file.name for file in bundle.sources)))
        return held if held and (self._has_left(held) or not _is_path(bundle.origin)) else None

    def _is_gone(self, held: Holding) -> bool:
        hidden = any(file.startswith(self._unopened) for file in held.entry.files)
        here = held.origin in self._origins
        return held.origin.startswith(self._folders) and not here and not hidden

    def _has_left(self, held: Holding) -> bool:
        """Whether an entry's files are not where they were, so that these may be they."""
        if held.origin in self._origins or not _is_path(held.origin):
            return False
        place = Path(re.sub(r"(?i)(?<=\.zip)/.*", "", held.origin))
        shares_folder = held.entry.case and not held.origin.endswith("/")
        return self._is_gone(held) or not (place.parent if shares_folder else place).exists()

    def _current(self, held: Holding | None) -> Holding | None:
        """Unless this run has replaced or removed it."""
        return held if held and self._held.get(held.entry.id) is held else None

    def _free_id(self, bundle: Bundle) -> str:
        plain = unicodedata.normalize("NFKD", bundle.name).encode("ascii", "ignore").decode()
        id = re.sub(r"[^a-z0-9]+", "-", plain.lower())[:60].strip("-")
        return id if id and id not in self._held else distinct_id(id or "entry", bundle.origin)

    def _note(
        self, action: Action, name: str, entry: Entry | None = None, reason: str = ""
    ) -> None:
        self.changes.append(Change(action=action, name=name, entry=entry, reason=reason))


def _is_path(origin: str) -> bool:
    return Path(origin).is_absolute()
