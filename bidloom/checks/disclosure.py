"""Keeps past customers out of what goes to the buyer."""

from collections.abc import Sequence

from bidloom.library.model import Case
from bidloom.text.figures import figures


class Disclosure:
    def __init__(self, cases: Sequence[Case], customer: str | None) -> None:
        self._private = {
            c.customer: c for c in cases if c.customer and not c.may_name and c.customer != customer
        }

    def describe(self, case: Case) -> str:
        if case.customer and case.customer not in self._private and case.may_name:
            return case.customer
        return case.descriptor or "a past client"

    def clean(self, text: str, case: Case | None = None) -> str:
        for name, owner in self._private.items():
            text = text.replace(name, self.describe(owner))
        return text

    def leaks(self, text: str, case: Case | None = None) -> list[str]:
        prices = [text[slice(*f.span)] for f in figures(text) if case and f.is_money]
        return [name for name in self._private if name in text] + prices
