"""Serves the metrics, where METRICS_PORT is set."""

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.metrics.settings import MetricsSettings


class MetricsFeature:
    def __init__(self, life: Lifetime, mode: Mode, settings: MetricsSettings) -> None:
        if mode.is_live and settings.metrics_port:
            from hey_reachy.features.metrics.endpoint import Metrics

            life.subscribe(life.keep(Metrics(settings.metrics_host, settings.metrics_port)))
