"""Standards, laws and certificates. No other one will do in their place, however alike."""

import re

_NUMBERED = "ISO|IEC|SOC|FIPS|WCAG|NIST|SSAE|ISAE|CMMC|CMMI|BS|EN|PAS|IL|HL"
_NAMED = (
    "fedramp|stateramp|govramp|tx-ramp|fisma|hipaa|hitrust|ferpa|coppa|ccpa|cjis|itar|irap|tisax|pci"
    "|glba|sox|scim|saml|fhir|section 508|cyber essentials(?: plus)?|csa star|privacy shield"
    "|data privacy framework"
)
STANDARD = re.compile(
    rf"\b(?:(?P<body>{_NUMBERED})(?:[ /](?:IEC|SP|ISO|EN))*[ -]?(?:Level )?"
    rf"(?P<number>\d+(?:[.-]\d+)*)(?:,? (?i:type) (?P<type>II|I|1|2)\b)?|(?i:(?P<name>{_NAMED})))\b"
)


def standard(found: re.Match[str]) -> list[str]:
    """Its names, from the loosest to the most exact: SOC 2, then SOC 2 Type II."""
    if found["name"]:
        name = found["name"].lower()
        return list(dict.fromkeys([f"§{name.removesuffix(' plus')}", f"§{name}"]))
    name = f"§{'iso' if found['body'] == 'IEC' else found['body'].lower()} {found['number']}"
    kind = {"I": "1", "II": "2"}.get(found["type"], found["type"])
    return [name, f"{name} type {kind}"] if kind else [name]
