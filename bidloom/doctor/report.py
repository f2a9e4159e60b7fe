"""What an examination found."""

from typing import Literal

from bidloom.record import Record

type Status = Literal["ok", "off", "warning", "failed"]


class Remark(Exception):
    """Ends a probe that has not failed, but has nothing to try or something to warn of."""

    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Result(Record):
    check: str
    status: Status
    detail: str


class Report(Record):
    results: list[Result]

    @property
    def failed(self) -> bool:
        return any(result.status == "failed" for result in self.results)
