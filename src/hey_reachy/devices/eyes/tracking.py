"""Keeps up with where the nearest face is. It moves nothing: the body reads `gaze`."""

import math
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from hey_reachy.devices.eyes.camera import Camera, Frame

WIDTH_PIXELS = 400
SMALLEST_FACE_PIXELS = 24  # about 1.4 m from the robot's wide lens
FOCAL_LENGTH = 0.52  # in picture widths, from the SDK's calibration: 88 degrees across
FOR_ANY_SECONDS, FOR_A_NEARER_SECONDS = 0.6, 2.0  # between searches of the whole picture
NEARER_BY = 1.25  # another face must be this much larger, or the head would flit between two
CELL_PIXELS, CHANGED_GREYS = 6, 10  # a sensor's noise averages out over such a cell
STILL_SECONDS = 6.0  # a picture that has not changed is searched only this often
WITH_A_FACE_SECONDS, WITH_NONE_SECONDS = 0.1, 0.3
GONE_SECONDS = 1.5
LAG_SECONDS = 0.1  # from sending a pose to seeing it in a frame
GAIN = 0.8  # under 1, so that a wrong lag or lens makes it slow and not unstable
DEAD_BAND_DEGREES = 1.5
Box = tuple[int, int, int, int]
Direction = tuple[float, float]
"""Yaw and pitch, in degrees from the body's forward direction."""


class FaceFinder:
    def __init__(self) -> None:
        import cv2

        file = Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"
        self._cascade = cv2.CascadeClassifier(str(file))
        self._last: Box | None = None
        self._searched_at = self._changed_at = -math.inf
        self._cells: Any = None

    def bearing_in(self, frame: Frame) -> tuple[float, float] | None:
        """Degrees to the left of the picture's centre, and below it."""
        import cv2

        # Averaging whole areas of a large picture would cost more than the search.
        scale = WIDTH_PIXELS / frame.picture.shape[1]
        small = cv2.resize(frame.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR)
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        if has_changed := self._has_changed(grey):
            self._changed_at = frame.taken_at
        self._last = self._search(grey, frame.taken_at, has_changed=has_changed)
        if not (face := self._last):
            return None
        (x, y, side, _), (height, width) = face, grey.shape
        ahead, left = FOCAL_LENGTH * width, width / 2 - x - side / 2
        down = math.atan2(y + side / 2 - height / 2, math.hypot(ahead, left))
        return math.degrees(math.atan2(left, ahead)), math.degrees(down)

    def _has_changed(self, grey: Any) -> bool:
        """Since the last picture that had."""
        import cv2

        size = (grey.shape[1] // CELL_PIXELS, max(1, grey.shape[0] // CELL_PIXELS))
        whole = grey[: size[1] * CELL_PIXELS, : size[0] * CELL_PIXELS]  # whole cells are quicker
        cells, known = cv2.resize(whole, size, interpolation=cv2.INTER_AREA), self._cells
        is_alike = known is not None and known.shape == cells.shape
        if is_alike and cv2.absdiff(cells, known).max() < CHANGED_GREYS:
            return False
        self._cells = cells
        return True

    def _search(self, grey: Any, now: float, *, has_changed: bool) -> Box | None:
        face = self._near(grey, self._last) if self._last and has_changed else self._last
        # Searching the whole picture costs ten times as much.
        pause = FOR_A_NEARER_SECONDS if face else FOR_ANY_SECONDS
        pause = pause if self._changed_at > self._searched_at else STILL_SECONDS
        if (self._last and not face) or now - self._searched_at > pause:
            self._searched_at = now
            smallest = round(face[2] * NEARER_BY) if face else SMALLEST_FACE_PIXELS
            return self._largest(grey, smallest, WIDTH_PIXELS, votes=4) or face
        return face

    def _near(self, grey: Any, last: Box) -> Box | None:
        import cv2

        x, y, side, _ = last
        left, top = max(0, x - 2 * side // 3), max(0, y - side // 3)
        around = grey[top : y + 4 * side // 3, left : x + 5 * side // 3]
        # The cascade tries every pixel of a picture that it must shrink, and a quarter of others.
        scale = min(1.0, SMALLEST_FACE_PIXELS * 1.2 / side)
        shrunk = cv2.resize(around, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        smallest, largest = round(side * scale / 1.3), round(side * scale * 1.3)
        if not (face := self._largest(shrunk, smallest, largest, votes=1)):
            return None
        x, y, side, _ = (round(each / scale) for each in face)
        return left + x, top + y, side, side

    def _largest(self, grey: Any, smallest: int, largest: int, votes: int) -> Box | None:
        faces = self._cascade.detectMultiScale(
            grey, 1.18, votes, minSize=(smallest, smallest), maxSize=(largest, largest)
        )
        boxes = [(int(x), int(y), int(width), int(height)) for x, y, width, height in faces]
        return max(boxes, key=lambda box: box[2], default=None)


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
                if frame.on_head:
                    yaw, pitch = head_at(frame.taken_at - LAG_SECONDS)
                    bearing = (yaw + GAIN * bearing[0], pitch + GAIN * bearing[1])
                if math.dist(bearing, self._direction) > DEAD_BAND_DEGREES:
                    self._direction = bearing
                self._seen_at = frame.taken_at
        return WITH_A_FACE_SECONDS if self.gaze() else WITH_NONE_SECONDS

    @cached_property
    def _finder(self) -> FaceFinder:
        return FaceFinder()
