"""The one owner of the camera. It is open only while someone keeps asking for frames.

Threads: a thread of its own reads, and any other may ask. Only the newest frame is kept.
"""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hey_reachy.core.errors import UsageError, VisionUnavailable
from hey_reachy.core.settings import is_none
from hey_reachy.core.threads import unattended
from hey_reachy.devices.eyes.feeds import Feed, Picture, open_feed

LONGEST_SIDE_PIXELS = 1024
LINGER_SECONDS = 2.0
RETRY_SECONDS = 0.1
MISSES_UNTIL_REOPENING = 8
FROZEN_SECONDS = 5.0
MOST_FROZEN_READERS = 3


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Picture
    taken_at: float
    """Monotonic."""
    on_head: bool = False
    """Whether the camera turns with the head. A laptop's, or a file, does not."""

    def fitted(self, longest_side: int) -> Picture:
        import cv2

        scale = longest_side / max(self.picture.shape[:2])
        if scale >= 1:
            return self.picture
        return cv2.resize(self.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    def jpeg(self) -> bytes:
        import cv2

        return cv2.imencode(".jpg", self.fitted(LONGEST_SIDE_PIXELS))[1].tobytes()


class Camera:
    def __init__(
        self, setting: str | None, look_seconds: float, feed: Callable[[], Feed] | None = None
    ) -> None:
        """`setting` is REACHY_CAMERA. `feed` stands in place of a device of this machine."""
        self.is_off = is_none(setting)
        self.has_failed = False
        """Whether the last one to ask got no frame."""
        self._feed = feed
        self._setting = setting
        self._look_seconds = look_seconds
        is_device = not setting or setting.isdecimal() or setting.startswith("/dev/")
        self._file = None if is_device or self.is_off else Path(str(setting)).expanduser()
        if self._file and not self._file.is_file():
            raise UsageError(
                f"REACHY_CAMERA: there is no file {self._file}. "
                "Give a device number, an image or video file, or none."
            )
        self._changed = threading.Condition()
        self._readers: list[Future[None]] = []
        self._reader: object = None  # the token of the one reader that counts
        self._newest = Frame(None, 0.0)
        self._waiting = 0
        self._fallback = "0"
        self._wanted_until = self._alive_at = self._began = 0.0

    def fresh_frame(self) -> Frame:
        """One that was taken after this call."""
        if self.is_off:
            raise VisionUnavailable("The camera is switched off (REACHY_CAMERA or --no-camera).")
        import cv2  # noqa: F401 - it loads slowly, and that is no fault of the camera's

        with self._changed:
            asked_at = time.monotonic()
            self._ensure_reader(asked_at)
            self._waiting += 1
            came = self._changed.wait_for(
                lambda: self._newest.taken_at > asked_at, self._look_seconds + 1
            )
            self._waiting -= 1
            self._wanted_until, self.has_failed = time.monotonic() + LINGER_SECONDS, not came
            if came:
                return self._newest
        raise VisionUnavailable(
            f"The camera ({self._setting or 'found automatically'}) gave no picture. "
            "Check its cable, that no other program uses it, and REACHY_CAMERA."
        )

    def choose_anew(self) -> None:
        """The robot has been plugged in. The next one to ask gets a new reader, which finds it."""
        with self._changed:
            self._reader = None

    def close(self) -> None:
        """OpenCV aborts the process if a thread is inside it at exit."""
        self.is_off, self._reader = True, None
        wait(self._readers, 1)

    def _ensure_reader(self, now: float) -> None:
        # A frozen driver blocks its reader for good, so another takes over.
        self._readers = [reader for reader in self._readers if not reader.done()]
        is_reading = self._reader and now - self._alive_at < FROZEN_SECONDS
        if not is_reading and len(self._readers) < MOST_FROZEN_READERS:
            self._alive_at, self._began = now, self._began or now
            self._reader = object()
            self._readers.append(unattended(self._read, self._reader))

    def _is_wanted(self, reader: object) -> bool:
        with self._changed:
            if self._reader is not reader:
                return False
            self._alive_at = time.monotonic()
            if not self._waiting and self._alive_at > self._wanted_until:
                self._reader = None
            return self._reader is not None

    def _open(self) -> Feed:
        if self._feed:
            return self._feed()
        return open_feed(self._setting, self._file, self._began, self._fallback)

    def _read(self, reader: object) -> None:
        while self._is_wanted(reader):
            with closing(self._open()) as feed:
                if feed.on_head:  # if it is unplugged, a laptop's own must not take its place
                    self._fallback = os.devnull
                misses = 0
                while misses < MISSES_UNTIL_REOPENING and self._is_wanted(reader):
                    misses = 0 if self._pass_on(feed, reader) else misses + 1
                    time.sleep(RETRY_SECONDS if misses else 0)

    def _pass_on(self, feed: Feed, reader: object) -> bool:
        """Frames that nobody waits for are not decoded."""
        if not feed.advance():
            return False
        taken_at = time.monotonic()
        if not self._waiting:
            return True
        if (picture := feed.picture()) is None:
            return False
        # A sensor has noise, so the same picture twice means that its driver has frozen.
        if not self._file and np.array_equal(picture, self._newest.picture):
            return False
        with self._changed:
            if self._reader is reader:
                self._newest = Frame(picture, taken_at, feed.on_head)
                self._changed.notify_all()
        return True
