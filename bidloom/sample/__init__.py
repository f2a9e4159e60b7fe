"""A fictional firm's past bids, and a tender to answer from them. All of it is synthetic."""

from pathlib import Path

FOLDER = Path(__file__).parent
FIRM = "Fernhollow Digital"
