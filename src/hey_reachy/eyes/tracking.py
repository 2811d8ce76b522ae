"""Keeps up with where the nearest face is. It moves nothing: the body reads `gaze`."""

import logging
import math
import threading
import time
from collections.abc import Callable

from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.eyes.camera import Camera, Frame
from hey_reachy.eyes.faces import FaceFinder

log = logging.getLogger(__name__)

WITH_A_FACE_SECONDS, WITH_NONE_SECONDS, RETRY_SECONDS = 0.1, 0.3, 3.0
GONE_SECONDS = 1.5
LAG_SECONDS = 0.1  # from sending a pose to seeing it in a frame
GAIN = 0.8  # under 1, so that a wrong lag or lens makes it slow and not unstable
DEAD_BAND_DEGREES = 1.5

Direction = tuple[float, float]
"""Yaw and pitch, in degrees from the body's forward direction."""


class FaceTracker:
    def __init__(self, camera: Camera, *, enabled: bool) -> None:
        self.enabled = enabled
        self._camera = camera
        self._direction: Direction = (0.0, 0.0)
        self._seen_at = -math.inf
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def can_see(self) -> bool:
        return not (self._camera.is_off or self._camera.has_failed)

    def gaze(self) -> Direction | None:
        is_there = self.enabled and time.monotonic() - self._seen_at < GONE_SECONDS
        return self._direction if is_there else None

    def start(self, may_look: Callable[[], bool], head_at: Callable[[float], Direction]) -> None:
        if not self._camera.is_off:
            self._thread = threading.Thread(
                target=self._run, args=(may_look, head_at), name="tracker", daemon=True
            )
            self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join(1)

    def _run(self, may_look: Callable[[], bool], head_at: Callable[[float], Direction]) -> None:
        finder, was_warned = None, False
        while not self._closing.wait(WITH_A_FACE_SECONDS if self.gaze() else WITH_NONE_SECONDS):
            if not (self.enabled and may_look()):
                continue
            try:
                frame = self._camera.fresh_frame()
            except VisionUnavailable as error:
                if not (was_warned or self._closing.is_set()):
                    log.warning("%s Until then no face is followed.", error)
                was_warned = True
                self._closing.wait(RETRY_SECONDS)
                continue
            finder, was_warned = finder or FaceFinder(), False
            if bearing := finder.bearing_in(frame):
                self._note(bearing, frame, head_at(frame.taken_at - LAG_SECONDS))

    def _note(self, bearing: Direction, frame: Frame, head: Direction) -> None:
        direction = bearing
        if frame.on_head:
            direction = (head[0] + GAIN * bearing[0], head[1] + GAIN * bearing[1])
        if math.dist(direction, self._direction) > DEAD_BAND_DEGREES:
            self._direction = direction
        self._seen_at = frame.taken_at
