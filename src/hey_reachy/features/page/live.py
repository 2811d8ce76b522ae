"""What changes by the moment. Each browser reads it at its own pace, so none can slow a wake."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect

from hey_reachy.core.events import Event, Listening, SleepChanged, WakeFinished, WakeStarted
from hey_reachy.core.json_lines import to_json
from hey_reachy.core.redaction import without_secrets
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.ears.microphone import Microphone
from hey_reachy.features.mute.switch import MuteSwitch
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.robot.connection import Robot

FRAME_SECONDS = 1 / 15
SEND_SECONDS = 5.0
MOST_WAKES = 50
MOST_BROWSERS = 16
MOST_REQUEST_CHARS = 2000


class Live:
    """An event subscriber."""

    def __init__(
        self, queue: Queue, robot: Robot, body: Mover, microphone: Microphone, mute: MuteSwitch
    ) -> None:
        self._queue, self._robot, self._body = queue, robot, body
        self._microphone, self._mute = microphone, mute
        self._wakes: deque[tuple[int, WakeFinished]] = deque(maxlen=MOST_WAKES)
        self._count = self._browsers = 0
        self._request = ""
        self._is_asleep = True

    def __call__(self, event: Event) -> None:
        if isinstance(event, WakeFinished):
            self._count += 1
            self._wakes.append((self._count, event))
        elif isinstance(event, WakeStarted | Listening):
            self._request = getattr(event, "request", "")[:MOST_REQUEST_CHARS]
        elif isinstance(event, SleepChanged):
            self._is_asleep = event.asleep

    async def stream(self, socket: WebSocket) -> None:
        if self._browsers >= MOST_BROWSERS:
            await socket.close(1013)
            return
        self._browsers += 1
        try:
            await socket.accept()
            with suppress(
                WebSocketDisconnect, TimeoutError, RuntimeError
            ):  # it has gone, or stalled
                await self._send_changes(socket)
        finally:
            self._browsers -= 1

    async def _send_changes(self, socket: WebSocket) -> None:
        seen = 0
        shown: dict[str, Any] = {}
        # A browser sends nothing, so whatever comes is the end.
        ended = asyncio.ensure_future(socket.receive())
        try:
            while not ended.done():
                new, now = [each for each in tuple(self._wakes) if each[0] > seen], self._now()
                if shown and self._body.is_thinking():
                    # A browser that draws on the model's cores slows it by a third.
                    now |= {"pose": shown["pose"], "level": shown["level"]}
                if new or now != shown:
                    text = to_json(now | {"wakes": [asdict(wake) for _, wake in new]})
                    await asyncio.wait_for(socket.send_text(without_secrets(text)), SEND_SECONDS)
                    seen, shown = new[-1][0] if new else seen, now
                await asyncio.wait([ended], timeout=FRAME_SECONDS)
        finally:
            ended.cancel()

    def _now(self) -> dict[str, Any]:
        pose, level, is_busy = self._robot.latest_pose(), self._microphone.level, self._queue.busy
        resting = "ringing" if self._queue.is_ringing else "asleep" if self._is_asleep else "idle"
        return {
            "state": "working" if is_busy else "listening" if self._queue.is_wanted else resting,
            "request": self._request if is_busy else "",
            "muted": self._mute.muted,
            "level": level and round(level**0.5, 1),
            "pose": pose and {axis: round(2 * at) / 2 for axis, at in pose._asdict().items()},
        }
