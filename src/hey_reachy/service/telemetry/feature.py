"""Counts wakes, and serves metrics and exports traces where the owner has asked for that."""

import logging
import os
from concurrent.futures import wait

from hey_reachy.core.threads import in_background
from hey_reachy.service.telemetry.settings import MetricsSettings
from hey_reachy.service.telemetry.stats import Stats
from hey_reachy.wiring.app import App, Feature, Part

log = logging.getLogger(__name__)

OTEL_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@Part
def _tracing(app: App) -> None:
    if any(map(os.environ.get, OTEL_ENDPOINTS)):
        from strands.telemetry import StrandsTelemetry

        os.environ.setdefault("OTEL_SERVICE_NAME", "hey-reachy")
        os.environ.setdefault("OTEL_EXPORTER_OTLP_TIMEOUT", "3")  # seconds, at each export
        provider = StrandsTelemetry().setup_otlp_exporter().tracer_provider
        app.on_close(lambda: wait([in_background(provider.force_flush)], 3))
        log.info("Traces: exported by OTLP. They hold the words of requests and replies.")


@Part
def _counting(app: App) -> None:
    if not app.mode.dry_run:
        app.on_close((stats := Stats(app.data_folder)).save)
        app.subscribe(stats)


@Part
def _metrics(app: App) -> None:
    settings = app.settings(MetricsSettings)
    if app.mode.is_live and settings.metrics_port:
        from hey_reachy.service.telemetry.metrics import Metrics

        app.subscribe(app.keep(Metrics(settings.metrics_host, settings.metrics_port)))


TELEMETRY = Feature(parts=[_tracing, _counting, _metrics])
