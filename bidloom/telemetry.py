"""One trace for each run, across processes and restarts. Spans hold counts, never content."""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import propagate, trace
from opentelemetry.context import Context

_tracer = trace.get_tracer("bidloom")


def begin_trace(run_id: str) -> dict[str, str]:
    """Returns the context to store with the run."""
    carrier: dict[str, str] = {}
    # A root of its own, even when one request or batch of messages starts many runs.
    with _tracer.start_as_current_span(
        "accept", Context(), trace.SpanKind.SERVER, {"bidloom.run": run_id}
    ):
        propagate.inject(carrier)
    return carrier


@contextmanager
def step_span(carrier: dict[str, str], run_id: str, name: str) -> Iterator[trace.Span]:
    # An exception's message can quote a document, so only its type is recorded.
    with _tracer.start_as_current_span(
        name,
        context=propagate.extract(carrier),
        attributes={"bidloom.run": run_id},
        record_exception=False,
        set_status_on_exception=False,
    ) as span:
        try:
            yield span
        except Exception as error:
            span.set_status(trace.StatusCode.ERROR, type(error).__name__)
            raise


def measure(**counts: int) -> None:
    trace.get_current_span().set_attributes({f"bidloom.{k}": v for k, v in counts.items()})
