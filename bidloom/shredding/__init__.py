"""Blocks of text to requirements and key facts."""
