"""Where spans go: an OTLP collector, Application Insights, or both."""

import os
from typing import Any, override

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter, SpanExportResult

from bidloom import __version__
from bidloom.errors import BadInput
from bidloom.settings import Settings

# Others' spans can quote exceptions and URLs, and the Durable SDK's would start further traces.
_OURS = ("bidloom", "agent_framework")
# Short, because an idle instance on Azure may be stopped without notice.
_EXPORT_EVERY_MS = 1000
# The exporter would otherwise probe the machine's metadata service, and report to Microsoft.
_NO_CALLING_HOME = (
    "APPLICATIONINSIGHTS_STATSBEAT_DISABLED_ALL",
    "APPLICATIONINSIGHTS_CONTROLPLANE_DISABLED",
    "APPLICATIONINSIGHTS_SDKSTATS_DISABLED",
)


class _Provider(TracerProvider):
    @override
    def get_tracer(self, instrumenting_module_name: str, *args: Any, **named: Any) -> trace.Tracer:
        if instrumenting_module_name not in _OURS:
            return trace.NoOpTracer()
        return super().get_tracer(instrumenting_module_name, *args, **named)


def start_exporting(settings: Settings) -> None:
    if isinstance(trace.get_tracer_provider(), _Provider):
        return
    name = os.environ.get("OTEL_SERVICE_NAME") or settings.azure_site or "bidloom"
    resource = Resource.create({"service.name": name, "service.version": __version__})
    provider = _Provider(resource=resource)
    for exporter in _exporters(settings).values():
        processor = BatchSpanProcessor(exporter, schedule_delay_millis=_EXPORT_EVERY_MS)
        provider.add_span_processor(processor)
    trace.set_tracer_provider(provider)


def try_exporters(settings: Settings) -> dict[str, bool]:
    """Whether each took a test span."""
    span = TracerProvider(shutdown_on_exit=False).get_tracer("bidloom").start_span("doctor")
    span.end()
    assert isinstance(span, ReadableSpan)
    taken = {}
    for setting, exporter in _exporters(settings).items():
        taken[setting] = exporter.export([span]) == SpanExportResult.SUCCESS
        exporter.shutdown()
    return taken


def _exporters(settings: Settings) -> dict[str, SpanExporter]:
    """By the setting that asks for each."""
    found: dict[str, SpanExporter] = {}
    if settings.otlp_endpoint:
        found["OTEL_EXPORTER_OTLP_ENDPOINT"] = _otlp(settings.otlp_endpoint)
    if settings.app_insights:
        connection = settings.app_insights.get_secret_value()
        found["APPLICATIONINSIGHTS_CONNECTION_STRING"] = _application_insights(connection)
    return found


def _otlp(endpoint: str) -> SpanExporter:
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    return OTLPSpanExporter(endpoint=f"{endpoint.rstrip('/')}/v1/traces")


def _application_insights(connection: str) -> SpanExporter:
    os.environ.update(dict.fromkeys(_NO_CALLING_HOME, "true"))
    try:
        from azure.monitor.opentelemetry.exporter import AzureMonitorTraceExporter
    except ImportError:
        raise BadInput(
            "APPLICATIONINSIGHTS_CONNECTION_STRING needs the extra: install `bidloom[insights]`."
        ) from None
    try:
        return AzureMonitorTraceExporter(connection_string=connection, disable_offline_storage=True)
    except ValueError:
        raise BadInput("APPLICATIONINSIGHTS_CONNECTION_STRING is not a valid one.") from None
