"""The server's examination of itself, with its own identity and settings."""

from fastapi import APIRouter

from bidloom.api.auth import Approver
from bidloom.doctor.report import Report
from bidloom.services import services

router = APIRouter(prefix="/api", tags=["Operations"])


@router.post("/doctor")
async def doctor(caller: Approver, notify: bool = False) -> Report:
    """Try each configured service. `notify` also sends a test event to every channel."""
    from bidloom.doctor.examine import examine

    return await examine(services(), notify=notify)
