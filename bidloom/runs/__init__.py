"""Runs: their records, intake, revisions, approvals, releases and events."""
