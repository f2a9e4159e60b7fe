"""The base of everything that is stored or passed between steps."""

import hashlib
from typing import Self

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    # Schemas are built on first use, which keeps the command line quick to start.
    model_config = ConfigDict(frozen=True, defer_build=True)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


def digest(*parts: str | bytes, length: int = 24) -> str:
    """An id derived from content: equal parts give the same id on any machine."""
    whole = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        whole.update(len(data).to_bytes(8))
        whole.update(data)
    return whole.hexdigest()[:length]
