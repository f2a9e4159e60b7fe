"""What is set once for a whole process, on either host."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module

from bidloom.settings import Settings

# Azure's worker logs from INFO up. There, httpx logs each URL, and a chat webhook's is its
# secret; the others log every request, which Application Insights charges for.
_TALKATIVE = ("httpx", "httpx2", "azure.core", "azure.identity", "azure.monitor", "agent_framework")
# Python's default is five threads on one core, and every call to storage occupies one.
_IO_THREADS = 32
_MODEL_SDKS = ("openai.resources", "azure.ai.projects", "agent_framework_foundry")


def quiet_libraries() -> None:
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
    # It logs a traceback for each lost connection, and then raises an error that we explain.
    logging.getLogger("azure.servicebus").setLevel(logging.CRITICAL)


def import_shared_sdks(settings: Settings) -> None:
    """Foundry IQ and the agents enter these circular packages at different points. Two threads
    doing so at once can leave one half imported, for as long as the process lives."""
    if settings.has_search and (
        settings.foundry_model or settings.model or settings.research_model
    ):
        for name in _MODEL_SDKS:
            import_module(name)


def prepare_process(settings: Settings) -> None:
    quiet_libraries()
    if settings.azure_site:
        import_shared_sdks(settings)
        with suppress(RuntimeError):  # there is no loop outside a function
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_IO_THREADS))
    if settings.otlp_endpoint or settings.app_insights:
        from bidloom.tracing import start_exporting

        start_exporting(settings)
