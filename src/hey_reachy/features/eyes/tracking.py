"""Keeps up with where the nearest face is. It moves nothing: the body reads `gaze`."""

import math
import time
from collections.abc import Callable
from functools import cached_property

from hey_reachy.features.eyes.camera import Camera, Frame
from hey_reachy.features.eyes.faces import FaceFinder

WITH_A_FACE_SECONDS, WITH_NONE_SECONDS = 0.1, 0.3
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

    @property
    def can_see(self) -> bool:
        return not (self._camera.is_off or self._camera.has_failed)

    def gaze(self) -> Direction | None:
        is_there = self.enabled and time.monotonic() - self._seen_at < GONE_SECONDS
        return self._direction if is_there else None

    def look(self, head_at: Callable[[float], Direction], *, may_look: bool) -> float:
        """Returns the seconds until the next look. Only one thread may call it."""
        if self.enabled and may_look:
            frame = self._camera.fresh_frame()
            if bearing := self._finder.bearing_in(frame):
                self._note(bearing, frame, head_at(frame.taken_at - LAG_SECONDS))
        return WITH_A_FACE_SECONDS if self.gaze() else WITH_NONE_SECONDS

    @cached_property
    def _finder(self) -> FaceFinder:
        return FaceFinder()

    def _note(self, bearing: Direction, frame: Frame, head: Direction) -> None:
        direction = bearing
        if frame.on_head:
            direction = (head[0] + GAIN * bearing[0], head[1] + GAIN * bearing[1])
        if math.dist(direction, self._direction) > DEAD_BAND_DEGREES:
            self._direction = direction
        self._seen_at = frame.taken_at
