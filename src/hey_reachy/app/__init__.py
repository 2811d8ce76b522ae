"""Builds the parts and wires them together. No other package does."""

import gc
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from hey_reachy.app.engines import Engines, build_listener, start_engines
from hey_reachy.app.liveliness import bring_to_life, lie_down
from hey_reachy.app.messaging import build_broker, build_clips, wire_mqtt
from hey_reachy.app.mode import Mode
from hey_reachy.app.owning import build_tool_groups, open_belongings
from hey_reachy.app.profile_voice import follow_profile
from hey_reachy.app.running import keep_running, open_page, start_tracing
from hey_reachy.app.thinking import build_brain, load_encoder
from hey_reachy.brain.priming import Primer
from hey_reachy.brain.task import Task
from hey_reachy.core.events import EventBus, Ready, Subscriber
from hey_reachy.core.heap import return_free_memory
from hey_reachy.core.settings import Settings
from hey_reachy.core.threads import in_background
from hey_reachy.ears.direction import VoiceDirection
from hey_reachy.ears.listener import Listener
from hey_reachy.ears.microphone import Microphone
from hey_reachy.language.emotion_picker import EmotionPicker
from hey_reachy.launcher.assets import Assets
from hey_reachy.loop.wake import Wakes
from hey_reachy.loop.worker import Worker
from hey_reachy.outputs.stats import Stats
from hey_reachy.skills.plan import Plan
from hey_reachy.skills.toolbox import defaults_of
from hey_reachy.triggers.follow_ups import FollowUps
from hey_reachy.triggers.greeting import GreetingTrigger
from hey_reachy.triggers.mqtt import MqttTrigger
from hey_reachy.triggers.routing import Router
from hey_reachy.triggers.timers import TimerTrigger
from hey_reachy.triggers.typed import TypedTrigger
from hey_reachy.triggers.voice import VoiceTrigger

__all__ = ["Assistant", "Mode", "assistant", "build_listener"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Assistant:
    worker: Worker
    typed: TypedTrigger
    spoken: VoiceTrigger | None
    microphone: Microphone
    announce_ready: Callable[[], None]
    prime: Callable[[float], None]
    """Warms the model up, and waits for that at most so many seconds."""
    plan_for: Callable[[Task], Plan]
    drop_question: Callable[[], None]
    tool_defaults: dict[str, dict[str, Any]]


@contextmanager
def assistant(
    assets: Assets, outputs: Sequence[Subscriber], mode: Mode, listener: Listener | None = None
) -> Iterator[Assistant]:
    """A running assistant. Leaving the block stops all that it started, in reverse order."""
    settings = assets.settings
    broker = build_broker(settings) if mode.is_live else None
    with ExitStack() as stack:
        own = open_belongings(assets, mode, stack)
        start_tracing(stack)
        engines = start_engines(assets, mode, stack)
        encoder, events = load_encoder(assets), EventBus()
        picker = EmotionPicker(list(engines.emotions), encoder)
        groups = build_tool_groups(settings, engines, own, picker, events, mode)
        brain = build_brain(assets, engines, own, encoder, groups, mode)
        primer = stack.enter_context(closing(Primer(brain.backends.first, brain.personas)))
        for output in outputs:
            events.subscribe(output)
        events.subscribe(primer)
        follow_profile(assets, own.choice, engines, events)
        worker = Worker(Wakes(brain, engines.voice, events, settings.wake_timeout_seconds))
        router = Router(
            settings.emotion_prefix,
            tuple(engines.emotions),
            picker.suiting,
            brain.planner.sentences.stop_in,
        )
        clips = None
        if not mode.dry_run:
            clips = build_clips(settings, engines.sight.camera, stack)
            events.subscribe(stats := Stats(settings.reachy_data_dir))
            stack.callback(stats.save)
        if broker:
            trigger = MqttTrigger(
                router,
                worker,
                engines.mute,
                events,
                settings.mqtt_max_age_seconds,
                settings.mqtt_trusted,
            )
            wire_mqtt(settings, broker, trigger, engines.robot, clips, stack)
        elif clips:
            events.subscribe(clips)
        stack.callback(events.close)
        rest = stack.enter_context(ExitStack())  # once nothing else can move the robot
        stack.callback(worker.close)
        if broker:
            stack.callback(broker.stop_receiving)
        if mode.is_live:
            bring_to_life(settings, engines, worker, events, picker.suiting, stack)
            events.subscribe(GreetingTrigger(settings, own.choice, worker))
            timers = TimerTrigger(own.timers, worker, engines.voice.chime)
            events.subscribe(stack.enter_context(closing(timers)))
            brain.backends.on_down = engines.children.suspect
            keep_running(settings, mode, engines, router, worker, events, stack)
            if settings.ui:
                open_page(assets, engines, own, brain, router, worker, events, stack)
            in_background(brain.recall.read_all)
            in_background(brain.history.expire_until, stopping := threading.Event())
            stack.callback(stopping.set)
        spoken = None
        if listener:
            spoken = _voice_trigger(settings, listener, engines, router, worker, events)

        # What exists now lives for good, so each wake's collection need not walk it.
        gc.collect()
        gc.freeze()
        return_free_memory()
        if broker:
            broker.connect()
            log.info(
                "MQTT: requests on %s, state on %s.", settings.action_topic, settings.state_topic
            )
        try:
            yield Assistant(
                worker,
                TypedTrigger(router, worker),
                spoken,
                engines.microphone,
                lambda: events.publish(Ready()),
                primer.prime,
                brain.explain,
                brain.history.close_question,
                {name: defaults_of(e.tool) for name, e in brain.personas.registry.skills().items()},
            )
        except KeyboardInterrupt:
            if mode.is_live:
                rest.callback(lie_down, engines.body)
            raise


def _voice_trigger(
    settings: Settings,
    listener: Listener,
    engines: Engines,
    router: Router,
    worker: Worker,
    events: EventBus,
) -> VoiceTrigger:
    if engines.mute.muted:
        log.warning(
            "Listening is muted. Unmute it on the page, or delete %s and start again.",
            settings.mute_marker,
        )
    events.subscribe(follow_ups := FollowUps(conversation_mode=settings.conversation_mode))
    cue = partial(_listening_cue, settings, engines, VoiceDirection())
    hearing = (engines.mute, follow_ups, cue, settings.save_audio_dir)
    return VoiceTrigger(listener, router, worker, engines.voice, events, *hearing)


def _listening_cue(settings: Settings, engines: Engines, direction: VoiceDirection) -> None:
    engines.body.attend(direction.bearing)
    if settings.wake_chime:
        engines.voice.chime()
