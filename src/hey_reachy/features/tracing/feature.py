"""Has Strands export its traces."""

import logging
import os
from concurrent.futures import wait

from hey_reachy.core.lasting import Lasting
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.threads import in_background

log = logging.getLogger(__name__)


OTEL_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


class TracingFeature:
    def __init__(self, life: Lifetime, lasting: Lasting) -> None:
        if any(map(os.environ.get, OTEL_ENDPOINTS)):
            from strands.telemetry import StrandsTelemetry

            os.environ.setdefault("OTEL_SERVICE_NAME", "hey-reachy")
            os.environ.setdefault("OTEL_EXPORTER_OTLP_TIMEOUT", "3")  # seconds, at each export
            provider = lasting.keep(
                StrandsTelemetry, lambda: StrandsTelemetry().setup_otlp_exporter()
            ).tracer_provider
            life.on_close(lambda: wait([in_background(provider.force_flush)], 3))
            log.info("Traces: exported by OTLP. They hold the words of requests and replies.")
