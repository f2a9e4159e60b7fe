"""Tells people and systems what happened to a run."""
