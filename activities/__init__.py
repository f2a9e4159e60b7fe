"""One short, idempotent function for each step: it loads, calls `bidloom`, and stores."""

from activities import approving, drafting, notifying, publishing, reading, retrieving
from activities.step import blueprint

__all__ = ["approving", "blueprint", "drafting", "notifying", "publishing", "reading", "retrieving"]
