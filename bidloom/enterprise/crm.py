"""The CRM's record of one opportunity."""

from pathlib import Path

from bidloom.enterprise.config import PLACEHOLDER, Crm
from bidloom.enterprise.evidence import CUSTOMER_COLUMNS, other_customer, passage, say
from bidloom.enterprise.model import Looked, Lookup
from bidloom.enterprise.rows import Row, Rows, read_rows
from bidloom.errors import NotFound

_NAMES = {
    "id": ("opportunity id", "opportunity number", "deal id", "record id", "id"),
    "customer": CUSTOMER_COLUMNS,
}
_SALESFORCE_ID = 15  # characters; letter case tells two of these apart


def read_crm(path: Path, source: Crm) -> Rows:
    crm = read_rows(path, source, _NAMES, required=["id"])
    for column in PLACEHOLDER.findall("\n".join(source.say)) if crm.rows else ():
        crm.require(column, "crm.say")
    return crm


def find_record(crm: Rows, lookup: Lookup) -> Row:
    """Raises `NotFound` with the reason, in words for the bid team."""
    wanted = lookup.opportunity_id or ""
    exact = len(wanted) == _SALESFORCE_ID and wanted.isalnum()
    same = str if exact else str.casefold
    found = [row for row in crm.rows if same(row.text(crm.columns["id"])) == same(wanted)]
    if not found:
        raise NotFound(f"Opportunity {wanted} was not found in {crm.name}.")
    if rival := next((row for row in found if row.fields != found[0].fields), None):
        raise NotFound(
            f"Opportunity {wanted} has records that differ ({found[0].where}; {rival.where}), "
            "so none was used."
        )
    if fault := other_customer(found[0].text(crm.columns.get("customer")), lookup.customer):
        raise NotFound(f"The CRM record {wanted} {fault}.")
    return found[0]


def describe(record: Row, source: Crm) -> Looked:
    lines = say(source.say, record)
    if not lines:
        return Looked(notes=[f"{record.where}: `say` under [crm] gives no sentence for it."])
    found = passage("Customer record", "Customer situation", lines, document=record.where)
    return Looked(passages=[found])
