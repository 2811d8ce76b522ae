"""The settings of the Prometheus endpoint."""

from hey_reachy.core.settings import Port, Settings


class MetricsSettings(Settings):
    metrics_host: str = "127.0.0.1"
    metrics_port: Port | None = None
