"""Finds the files that the paths on a command line stand for."""

from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from bidloom.errors import BadInput
from bidloom.library.bundles import Source


def walk(path: Path) -> Iterator[Source]:
    """Names start at `path` itself, so they hold nothing of the folders above it."""
    if path.is_file():
        yield Source(path.name, path.as_posix(), path.read_bytes)
        return
    if not path.is_dir():
        raise BadInput(f"{path} does not exist.")
    closed: list[OSError] = []
    for folder, folders, names in path.walk(on_error=closed.append):
        folders[:] = [name for name in folders if not is_hidden(name)]
        for file in (folder / name for name in names if (folder / name).is_file()):
            yield Source(file.relative_to(path.parent).as_posix(), file.as_posix(), file.read_bytes)
    for error in closed:
        yield _unreadable(Path(error.filename), path, error)


def _unreadable(folder: Path, root: Path, error: OSError) -> Source:
    def read() -> bytes:
        raise error

    return Source(folder.relative_to(root.parent).as_posix() + "/", folder.as_posix(), read)


def is_hidden(name: str) -> bool:
    """What systems and Office leave behind, which nobody means to add."""
    parts = PurePosixPath(name).parts
    litter = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return any(part.startswith((".", "~$")) or part in litter for part in parts)


def is_our_draft(origin: str, origins: Collection[str]) -> bool:
    """Whether the file lies in a folder that `bidloom draft` wrote."""
    path = PurePosixPath(origin)
    beside = (str(path.with_name(name)) for name in ("proposal.json", "compliance.xlsx"))
    return all(name in origins for name in beside)
