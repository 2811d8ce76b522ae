"""The robot's microphone through the SDK's media, in the shape of a sound card."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.threads import unattended
from hey_reachy.features.robot.sound_cards import Direction, SoundDevice

NAME = "the robot's, through the SDK"
MOST_STALE_CHUNKS = 1000
POLL_SECONDS = 0.01
LIVE_SECONDS = 0.005


@dataclass(frozen=True)
class RobotMicrophone:
    media: Callable[[], Any]
    """It changes when the robot reconnects, and is None meanwhile."""
    wants_fresh_list: bool = False

    def find(self, direction: Direction, wanted: str | None) -> SoundDevice:
        if (media := self.media()) is None:
            raise Unavailable("The robot's microphone is out of reach. Check the robot's network.")
        return SoundDevice(0, NAME, media.get_input_audio_samplerate(), media.get_input_channels())

    @contextmanager
    def stream(
        self,
        direction: Direction,
        wanted: str | None,
        callback: Callable[..., None],
        block_seconds: float = 0.0,
    ) -> Iterator[tuple[SoundDevice, Any]]:
        device = self.find(direction, wanted)
        reader = _Reader(self.media(), callback, round(device.rate * block_seconds))
        try:
            yield device, reader
        except TimeoutError as error:
            raise Unavailable(f"The robot's microphone failed ({error}).") from error
        finally:
            # The SDK's recording stays on, as stopping it would stop the speaker too.
            reader.over.set()


@dataclass
class _Reader:
    media: Any
    callback: Callable[..., None]
    block_frames: int
    over: threading.Event = field(default_factory=threading.Event)

    def start(self) -> None:
        self.media.start_recording()
        # What was said while it was muted waits in the SDK, and comes far faster than it was said.
        for _ in range(MOST_STALE_CHUNKS):
            asked_at = time.monotonic()
            if self.media.get_audio_sample() is None or time.monotonic() - asked_at > LIVE_SECONDS:
                break
        unattended(self._read)

    def _read(self) -> None:
        chunks: list[Any] = []
        while not self.over.is_set():
            if (chunk := self.media.get_audio_sample()) is None:
                self.over.wait(POLL_SECONDS)
                continue
            chunks.append(chunk)
            if sum(map(len, chunks)) >= self.block_frames:
                self.callback(np.concatenate(chunks))
                chunks = []
