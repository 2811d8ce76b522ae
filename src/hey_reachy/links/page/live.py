"""What changes by the moment. Each browser reads it at its own pace, so none can slow a wake."""

import asyncio
import uuid
from collections import deque
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect

from hey_reachy.core.events import Event, SleepChanged, WakeFinished, WakeStarted, to_json
from hey_reachy.devices.body.feature import the_body
from hey_reachy.devices.ears.feature import the_microphone, the_mute_switch
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.robot.feature import the_robot
from hey_reachy.devices.voice.feature import the_voice
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.wiring.app import App, Part

FRAME_SECONDS = 1 / 15
SEND_SECONDS = 5.0
MOST_WAKES = 50
MOST_BROWSERS = 16
MOST_REQUEST_CHARS = 2000
RESTARTING = 1012  # a WebSocket's closing code


class Conversation:
    """An event subscriber."""

    def __init__(self) -> None:
        self.id = uuid.uuid4().hex
        self.wakes: deque[tuple[int, WakeFinished]] = deque(maxlen=MOST_WAKES)
        self.request = ""
        self.is_asleep = True
        self._count = 0

    def __call__(self, event: Event) -> None:
        if isinstance(event, WakeFinished):
            self.request = ""
            self._count += 1
            self.wakes.append((self._count, event))
        elif isinstance(event, WakeStarted):
            self.request = event.request[:MOST_REQUEST_CHARS]
        elif isinstance(event, SleepChanged):
            self.is_asleep = event.asleep


@Part
def _the_conversation(app: App) -> Conversation:
    app.subscribe(conversation := Conversation())
    return conversation


class Live:
    def __init__(self, app: App) -> None:
        self._app, self._browsers = app, 0
        self.conversation, self.queue = _the_conversation(app), the_queue(app)
        self.robot, self.body, self.mute = the_robot(app), the_body(app), the_mute_switch(app)

    async def stream(self, socket: WebSocket) -> None:
        if self._browsers >= MOST_BROWSERS:
            await socket.close(1013)
            return
        self._browsers += 1
        try:
            await socket.accept(next(iter(socket.scope["subprotocols"]), None))
            # The browser has gone, or stalled.
            with suppress(WebSocketDisconnect, TimeoutError, RuntimeError):
                await self._send_changes(socket)
                await socket.close(RESTARTING)
        finally:
            self._browsers -= 1

    async def _send_changes(self, socket: WebSocket) -> None:
        seen = 0
        shown: dict[str, Any] = {}
        # A browser sends nothing, so whatever comes is the end.
        ended = asyncio.ensure_future(socket.receive())
        try:
            while not (ended.done() or self._app.closing.is_set()):
                # The finished ones first, or a request that ends meanwhile is shown twice.
                new = [each for each in tuple(self.conversation.wakes) if each[0] > seen]
                now = self._now()
                if shown and self.body.is_thinking():
                    # A browser that draws on the model's cores slows it by a third.
                    now |= {"pose": shown["pose"], "level": shown["level"]}
                if new or now != shown:
                    wakes = [asdict(wake) | {"number": number} for number, wake in new]
                    text = self._app.without_secrets(to_json(now | {"wakes": wakes}))
                    await asyncio.wait_for(socket.send_text(text), SEND_SECONDS)
                    seen, shown = new[-1][0] if new else seen, now
                await asyncio.wait([ended], timeout=FRAME_SECONDS)
        finally:
            ended.cancel()

    def _now(self) -> dict[str, Any]:
        pose, level = self.robot.latest_pose(), the_microphone(self._app).level
        return {
            "run": self.conversation.id,
            "state": self._state(),
            "wake_phrase": self._app.settings(EarSettings).wake_phrase,
            "request": self.conversation.request,
            "saying": the_voice(self._app).saying,
            "waiting": [text[:MOST_REQUEST_CHARS] for text in self.queue.waiting],
            "is_ringing": self.queue.is_ringing,
            "is_asleep": self.conversation.is_asleep,
            "muted": self.mute.muted,
            "level": level and round(level**0.5, 1),
            "pose": pose and {axis: round(2 * at) / 2 for axis, at in pose._asdict().items()},
        }

    def _state(self) -> str:
        states = {
            "speaking": the_voice(self._app).saying,
            "thinking": self.body.is_thinking(),
            "working": self.queue.busy,
            "listening": self.queue.is_wanted,
            "ringing": self.queue.is_ringing,
            "muted": self.mute.muted,
            "asleep": self.conversation.is_asleep,
        }
        return next((name for name, holds in states.items() if holds), "ready")


@Part
def the_live_feed(app: App) -> Live:
    return Live(app)
