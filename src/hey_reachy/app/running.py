"""Wires what a long run needs: a way in for other commands, systemd, metrics and the page."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from hey_reachy.app.engines import Engines
from hey_reachy.app.mode import Mode
from hey_reachy.app.owning import Belongings
from hey_reachy.app.probes import probe_device
from hey_reachy.brain.thinking import Brain
from hey_reachy.core.events import Event, EventBus, Outcome, WakeFinished
from hey_reachy.core.settings import Settings
from hey_reachy.core.threads import in_background
from hey_reachy.launcher.assets import Assets
from hey_reachy.loop.worker import Worker
from hey_reachy.outputs.notifier import Notifier
from hey_reachy.triggers.handover import Handover
from hey_reachy.triggers.routing import Router

log = logging.getLogger(__name__)

OTEL_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def keep_running(
    settings: Settings,
    mode: Mode,
    engines: Engines,
    router: Router,
    worker: Worker,
    events: EventBus,
    stack: ExitStack,
) -> None:
    health: dict[str, Callable[[], bool]] = {
        "worker": lambda: worker.is_healthy,
        "listener": lambda: engines.microphone.is_healthy,
    }

    def hello() -> dict[str, Any]:
        return {
            "daemon": engines.daemon.url,
            "is_simulated": bool(engines.robot.state()["daemon"].get("simulated")),
            "has_camera": not engines.sight.camera.is_off,
            "stuck": [part for part, is_healthy in health.items() if not is_healthy()],
        }

    def after_failure(event: Event) -> None:
        if isinstance(event, WakeFinished) and event.outcome in (Outcome.FAILED, Outcome.TIMED_OUT):
            engines.children.suspect()

    assert mode.claim
    events.subscribe(
        Handover(mode.claim, router, worker, hello, partial(probe_device, settings, engines))
    )
    engines.children.watch()
    events.subscribe(after_failure)
    if address := os.environ.get("NOTIFY_SOCKET"):
        events.subscribe(stack.enter_context(closing(Notifier(address, health))))
    if settings.metrics_port:
        from hey_reachy.outputs.metrics import Metrics

        metrics = Metrics(settings.metrics_host, settings.metrics_port)
        events.subscribe(stack.enter_context(closing(metrics)))


def start_tracing(stack: ExitStack) -> None:
    if any(map(os.environ.get, OTEL_ENDPOINTS)):
        from strands.telemetry import StrandsTelemetry

        os.environ.setdefault("OTEL_SERVICE_NAME", "hey-reachy")
        os.environ.setdefault("OTEL_EXPORTER_OTLP_TIMEOUT", "3")  # seconds, at each export
        provider = StrandsTelemetry().setup_otlp_exporter().tracer_provider
        stack.callback(lambda: wait([in_background(provider.force_flush)], 3))
        log.info("Traces: exported by OTLP. They hold the words of requests and replies.")


def open_page(
    assets: Assets,
    engines: Engines,
    own: Belongings,
    brain: Brain,
    router: Router,
    worker: Worker,
    events: EventBus,
    stack: ExitStack,
) -> None:
    from hey_reachy.web.parts import Parts
    from hey_reachy.web.server import Page

    robot = (engines.body, engines.robot, engines.microphone, engines.mute, engines.sight.camera)
    stored = (engines.lake, own.facts, own.timers, own.spaces, brain.personas)
    page = Page(Parts(assets.settings, assets.program, router, worker, events, *robot, *stored))
    events.subscribe(stack.enter_context(closing(page)))
