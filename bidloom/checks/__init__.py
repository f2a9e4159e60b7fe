"""The publication gate and the disclosure rules: pure functions."""
