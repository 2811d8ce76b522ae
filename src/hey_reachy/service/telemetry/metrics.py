"""A Prometheus endpoint. It holds counts and times, and no words."""

import logging
import socket
import threading
from http.server import ThreadingHTTPServer
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.exposition import MetricsHandler

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import Event, Outcome, WakeFinished
from hey_reachy.core.threads import unattended

log = logging.getLogger(__name__)

SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 2, 5, 10, 30, 120)
MOST_CONNECTIONS = 16
CONNECTION_SECONDS = 5


class _Handler(MetricsHandler):
    timeout = CONNECTION_SECONDS


class _FewConnections(ThreadingHTTPServer):
    """One more is closed at once. Each has a thread."""

    def __init__(self, host: str, port: int, registry: CollectorRegistry) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._room = threading.Semaphore(MOST_CONNECTIONS)
        super().__init__((host, port), _Handler.factory(registry))

    def verify_request(self, *_: Any) -> bool:
        return self._room.acquire(blocking=False)

    def process_request_thread(self, request: Any, client_address: Any) -> None:
        try:
            super().process_request_thread(request, client_address)
        finally:
            self._room.release()

    def handle_error(self, *_: Any) -> None:
        log.debug("A reader of the metrics was cut off.", exc_info=True)


class Metrics:
    """An event subscriber."""

    def __init__(self, host: str, port: int) -> None:
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, about: str, *labels: str) -> Counter:
            return Counter(f"reachy_{name}", about, labels, registry=registry)

        def histogram(name: str, about: str) -> Histogram:
            return Histogram(f"reachy_{name}_seconds", about, buckets=SECONDS, registry=registry)

        self._wakes = counter("wakes", "Requests that have ended.", "source", "outcome")
        self._tool_calls = counter("tool_calls", "Calls of tools.", "ok")
        self._model_calls = counter("model_calls", "Calls of the model.", "backend")
        self._tokens = counter("tokens", "The model's tokens.", "direction")
        self._cost = counter("cost_usd", "What the model has cost.")
        self._wall = histogram("wake", "From a request to its end.")
        self._first = histogram("first_response", "From a request to the first move or sound.")
        try:
            self._server = _FewConnections(host, port, registry)
        except OSError as error:
            raise Unavailable(f"METRICS_PORT: cannot serve on {host}:{port}: {error}.") from error
        unattended(self._server.serve_forever)

    def __call__(self, event: Event) -> None:
        if not isinstance(event, WakeFinished):
            return
        self._wakes.labels(event.source, event.outcome.value).inc()
        for use in event.tools:
            self._tool_calls.labels(str(use.ok).lower()).inc()
        self._model_calls.labels(event.backend).inc(event.model_calls)
        self._tokens.labels("in").inc(event.tokens_in)
        self._tokens.labels("out").inc(event.tokens_out)
        self._cost.inc(event.cost_usd)
        if event.outcome != Outcome.DROPPED:
            self._wall.observe(event.wall_ms / 1000)
        if (first_ms := event.first_response_ms) is not None:
            self._first.observe(first_ms / 1000)

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
