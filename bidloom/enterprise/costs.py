"""An indicative cost profile: the rate card times the CRM record's volumes.

The buyer is given totals alone. Beside its quantity, a line's cost would give away the rate.
"""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import NamedTuple

from bidloom.enterprise.amounts import SIGN, Amounts
from bidloom.enterprise.config import Crm, Rates
from bidloom.enterprise.evidence import passage
from bidloom.enterprise.model import Looked
from bidloom.enterprise.rows import Row, Rows, key, read_rows
from bidloom.errors import BadInput, NotFound

_NAMES = {
    "item": ("item", "service", "role", "name", "description"),
    "rate": ("rate", "unit price", "price", "day rate", "unit cost"),
    "quantity": ("quantity", "volume", "qty"),
    "period": ("period", "billing", "frequency"),
    "currency": ("currency",),
}
_PERIODS = {
    "once": re.compile("|once|oneoff|onetime"),
    "a month": re.compile("(per|a)?month(ly)?"),
    "a year": re.compile("(per|a)?(year(ly)?|annum|annual(ly)?)"),
}
_SIGNS = {"GBP": "£", "EUR": "€"}
_CENT = Decimal("0.01")
_CAVEAT = "These costs are indicative and are not an offer or a quotation."


class Line(NamedTuple):
    item: str
    quantity: Decimal
    rate: Decimal
    period: str
    currency: str

    @property
    def cost(self) -> Decimal:
        return (self.quantity * self.rate).quantize(_CENT, ROUND_HALF_UP)


def cost_profile(path: Path, source: Rates, crm: Rows, record: Row, settings: Crm) -> Looked:
    card = read_rows(path, source, _NAMES, required=["item", "rate", "quantity"])
    with localcontext(prec=80):
        lines = [line for line in _lines(card, source, crm, record, settings) if line.quantity]
        if not lines:
            raise NotFound(f"{record.where} has no volume that {card.name} prices.")
        currency = _currency(lines, card.name)
        sentences = [*_totals(lines, currency), _CAVEAT]
        workings = "; ".join(
            f"{line.item}, {line.quantity:,f} × {line.rate:,f} = {line.cost:,f} {line.period}"
            for line in lines
        )
    found = passage("Indicative cost profile", "Indicative cost", sentences, document=card.name)
    return Looked(passages=[found], notes=[f"Indicative costs in {currency}: {workings}."])


def _lines(card: Rows, source: Rates, crm: Rows, record: Row, settings: Crm) -> Iterator[Line]:
    item, rate, quantity, period, currency = map(card.columns.get, _NAMES)
    # A line with no quantity is a rate that this profile does not use.
    rows = [row for row in card.rows if row.text(quantity)]
    figures = (row.value(column) for row in card.rows for column in (rate, quantity))
    on_card = Amounts(figures, source.decimal, "rates")
    volumes = {key(row.text(quantity)) for row in rows} & crm.headings
    in_crm = Amounts((r.value(v) for r in crm.rows for v in volumes), settings.decimal, "crm")
    for row in rows:
        if any(map(str.isalpha, named := row.text(quantity))):
            crm.require(named, row.where)
            if not record.text(named):
                # A total that leaves a line out would look complete, and be too low.
                raise NotFound(f"{record.where} has no “{named}”. Enter it, or 0.")
            count = in_crm.read(record.value(named), f"{record.where}, {named}").value
        else:
            count = on_card.read(row.value(quantity), row.where).value
        if count < 0:
            raise BadInput(f"{row.where}: the quantity, {named}, is below zero")
        price, sign = on_card.read(row.value(rate), row.where)
        money = _line_currency(row, row.text(currency).upper() or source.currency or "", sign)
        yield Line(row.text(item), count, price, _period(row, row.text(period)), money)


def _line_currency(row: Row, stated: str, sign: str) -> str:
    stated = {sign: code for code, sign in _SIGNS.items()}.get(stated, stated)
    if stated and not re.fullmatch(SIGN, stated):
        raise BadInput(f"{row.where}: “{stated}” is not a currency code, such as USD")
    clash = sign != stated if sign.isalpha() else bool(sign) and stated in _SIGNS
    if stated and clash:
        raise BadInput(f"{row.where}: the rate is in {sign}, but its currency is {stated}")
    return stated or sign


def _period(row: Row, text: str) -> str:
    for period, spellings in _PERIODS.items():
        if spellings.fullmatch(key(text)):
            return period
    raise BadInput(f"{row.where}: the period “{text}” is not once, month or year")


def _currency(lines: list[Line], name: str) -> str:
    currencies = sorted({line.currency for line in lines} - {""})
    if not currencies:
        raise BadInput(f'{name} names no currency. Set currency = "USD", say, under [rates]')
    if len(currencies) > 1:
        raise BadInput(f"{name} mixes {' and '.join(currencies)}, which cannot be added up")
    return currencies[0]


def _totals(lines: list[Line], currency: str) -> Iterator[str]:
    once, monthly, yearly = (
        sum((line.cost for line in lines if line.period == period), Decimal())
        for period in _PERIODS
    )
    running = 12 * monthly + yearly
    if once:
        yield f"Our indicative one-off cost for this work is {_money(once, currency)}."
    if running:
        yield f"Our indicative running cost is {_money(running, currency)} a year."
    if once and running:
        yield f"Our indicative total for the first year is {_money(once + running, currency)}."


def _money(amount: Decimal, currency: str) -> str:
    sign = _SIGNS.get(currency) or currency + " " * currency.isalpha()
    return f"{sign}{amount:,.2f}".removesuffix(".00")
