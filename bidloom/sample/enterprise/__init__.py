"""The sample firm's CRM, guidance and rate card. All of it is synthetic."""

from pathlib import Path

ENTERPRISE_FILE = Path(__file__).with_name("enterprise.toml")
OPPORTUNITY_ID = "OPP-2041"  # the CRM's record of the sample RFP
