"""Opens ZIP files, Office files among them, without letting one expand past the limits."""

import io
import zipfile
import zlib

from bidloom.documents import limits
from bidloom.errors import BadInput


def open_archive(data: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise BadInput("it is damaged or was cut short") from error
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise BadInput("it is protected by a password; send a copy without one")
    size = sum(member.file_size for member in members)
    limits.check_size(size, limits.MAX_EXPANDED_BYTES, "unpacked, it")
    return archive


def read_member(archive: zipfile.ZipFile, member: str | zipfile.ZipInfo, limit: int) -> bytes:
    info = archive.getinfo(member) if isinstance(member, str) else member
    limits.check_size(info.file_size, limit, f"unpacked, {info.filename}")
    # Only these two methods can be unpacked a bounded amount at a time.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInput(f"{info.filename} uses an unusual compression; zip it again with Deflate")
    try:
        with archive.open(info) as stream:
            # Asking for the stated size stops a member that lies about it.
            return stream.read(info.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise BadInput(f"it is damaged: {info.filename} cannot be unpacked") from error
