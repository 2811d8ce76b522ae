"""Finds the nearest face, with the cascade that comes inside OpenCV."""

import math
from pathlib import Path
from typing import Any

from hey_reachy.features.eyes.camera import Frame

WIDTH_PIXELS = 400
SMALLEST_FACE_PIXELS = 24  # about 1.4 m from the robot's wide lens
FOCAL_LENGTH = 0.52  # in picture widths, from the SDK's calibration: 88 degrees across
FOR_ANY_SECONDS, FOR_A_NEARER_SECONDS = 0.6, 2.0  # between searches of the whole picture
NEARER_BY = 1.25  # another face must be this much larger, or the head would flit between two

Box = tuple[int, int, int, int]


class FaceFinder:
    def __init__(self) -> None:
        import cv2

        file = Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"
        self._cascade = cv2.CascadeClassifier(str(file))
        self._last: Box | None = None
        self._searched_at = -math.inf

    def bearing_in(self, frame: Frame) -> tuple[float, float] | None:
        """Degrees to the left of the picture's centre, and below it."""
        import cv2

        # Averaging whole areas of a large picture would cost more than the search.
        scale = WIDTH_PIXELS / frame.picture.shape[1]
        small = cv2.resize(frame.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR)
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        face = self._last and self._near(grey, self._last)
        # Searching the whole picture costs ten times as much.
        pause = FOR_A_NEARER_SECONDS if face else FOR_ANY_SECONDS
        if (self._last and not face) or frame.taken_at - self._searched_at > pause:
            self._searched_at = frame.taken_at
            smallest = round(face[2] * NEARER_BY) if face else SMALLEST_FACE_PIXELS
            face = self._largest(grey, smallest, WIDTH_PIXELS, votes=4) or face
        self._last = face
        if not face:
            return None
        (x, y, side, _), (height, width) = face, grey.shape
        ahead, left = FOCAL_LENGTH * width, width / 2 - x - side / 2
        down = math.atan2(y + side / 2 - height / 2, math.hypot(ahead, left))
        return math.degrees(math.atan2(left, ahead)), math.degrees(down)

    def _near(self, grey: Any, last: Box) -> Box | None:
        import cv2

        x, y, side, _ = last
        left, top = max(0, x - 2 * side // 3), max(0, y - side // 3)
        around = grey[top : y + 4 * side // 3, left : x + 5 * side // 3]
        # The cascade tries every pixel of a picture that it must shrink, and a quarter of others.
        scale = min(1.0, SMALLEST_FACE_PIXELS * 1.2 / side)
        shrunk = cv2.resize(around, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        if not (
            face := self._largest(
                shrunk, round(side * scale / 1.3), round(side * scale * 1.3), votes=1
            )
        ):
            return None
        x, y, side, _ = (round(each / scale) for each in face)
        return left + x, top + y, side, side

    def _largest(self, grey: Any, smallest: int, largest: int, votes: int) -> Box | None:
        faces = self._cascade.detectMultiScale(
            grey, 1.18, votes, minSize=(smallest, smallest), maxSize=(largest, largest)
        )
        boxes = [(int(x), int(y), int(width), int(height)) for x, y, width, height in faces]
        return max(boxes, key=lambda box: box[2], default=None)
