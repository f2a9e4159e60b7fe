"""The business story, as deterministic generators that do no I/O.

A run keeps the version that it started on. To change the order or the number of steps, raise
`VERSION` in `bidloom.runs.dispatch` and `host.json`, and branch on `context.version`.
"""

from orchestrations import notify, propose
from orchestrations.steps import blueprint

__all__ = ["blueprint", "notify", "propose"]
