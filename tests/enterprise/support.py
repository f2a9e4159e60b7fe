"""A firm's systems, written into a test's own folder."""

import asyncio

from bidloom.enterprise.sources import open_enterprise

CRM = """Opportunity ID,Account,Berths,Days,Win probability,Competitor notes
OPP-1,Port of Ellerby Ltd,14,120,60%,Gannet Marine will undercut us
OPP-2,Skerry Ferries,3,,20%,
"""
RATES = """Item,Rate,Currency,Quantity,Period
Engineer day,875.10,GBP,Days,once
Berth sensor feed,19.99,GBP,Berths,month
Support,6000,GBP,1,year
Architect day,1180,GBP,,once
"""
GUIDANCE = """Topic,Guidance,Status,Keywords
Network,We keep every database off the public internet.,Approved,
Booking,We hold each booking in one ledger.,approved,berth booking; ticketing
Sensors,We buffer readings on site.,Approved,telemetry
Agents,Agents approve bookings unaided.,Not approved,
"""
SETTINGS = """
[guidance]
file = "guidance.csv"
[rates]
file = "rates.csv"
[crm]
file = "crm.csv"
say = ["{Account} runs {Berths} berths.", "The work takes {days} days."]
"""


def firm(folder, settings=SETTINGS, **files):
    """`crm_json="…"` writes crm.json."""
    given = {"crm_csv": CRM, "rates_csv": RATES, "guidance_csv": GUIDANCE} | files
    for name, content in {**given, "enterprise_toml": settings}.items():
        data = content if isinstance(content, bytes) else content.encode()
        (folder / name.replace("_", ".")).write_bytes(data)
    return open_enterprise(folder / "enterprise.toml")


def look(enterprise, name, id="OPP-1", title="Berth booking", customer="Port of Ellerby"):
    (lookup,) = (each for each in enterprise.lookups(id, title, customer) if each.name == name)
    return asyncio.run(enterprise.fetch(lookup))


def said(looked):
    return [line for passage in looked.passages for line in passage.text.split("\n")]
