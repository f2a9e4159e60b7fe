"""Lists come a page at a time."""

from typing import Annotated

from fastapi import Query

from bidloom.record import Record

After = Annotated[str | None, Query(description="The `next` of the page before.", max_length=200)]
Limit = Annotated[int, Query(ge=1, le=500)]


class Listing[T](Record):
    items: list[T]
    next: str | None = None
