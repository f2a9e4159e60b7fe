"""The bid brief: whether to bid, and why."""
