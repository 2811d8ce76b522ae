"""Where pictures come from: a device, a video file at its real pace, or a still."""

import json
import logging
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)

ROBOT_CAMERA_SIZES = {"Reachy": (1920, 1080), "Arducam_12MP": (1280, 720)}  # as the SDK opens them
VIDEO_DEVICES = Path("/sys/class/video4linux")
SETTLING_FRAMES = 4  # a camera's first frames are dark while its exposure adjusts
STILL_SECONDS = 1 / 15
ROBOT_FRAME_SECONDS = 0.5

Picture = Any
"""OpenCV's: rows of blue, green and red bytes."""


class Feed:
    on_head = False
    _picture: Picture | None = None

    def advance(self) -> bool:
        """Wait for the next frame. False if none came."""
        raise NotImplementedError

    def picture(self) -> Picture | None:
        """Decode that frame."""
        return self._picture

    def close(self) -> None:
        pass


def open_feed(setting: str | None, file: Path | None, began: float, fallback: str) -> Feed:
    """`fallback` is the device to use with no setting and no robot's camera."""
    import cv2  # it costs 40 MB, so not before a camera is wanted

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    cv2.setNumThreads(1)
    if file and cv2.haveImageReader(str(file)):
        return _Still(file)
    if file:
        return _Video(cv2.VideoCapture(str(file), cv2.CAP_ANY, [cv2.CAP_PROP_N_THREADS, 1]), began)
    robots = robot_cameras()
    device = setting or next(iter(robots), fallback)
    if not device.isdecimal():  # it may be a link, as in /dev/v4l/by-id
        device = str(Path(device).resolve()).removeprefix("/dev/video")
    capture = cv2.VideoCapture(int(device) if device.isdecimal() else device)
    if size := robots.get(device):
        # Left to itself, the robot's camera may send raw pictures, at a few a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    return _Device(capture, on_head=device in robots)


def robot_cameras() -> dict[str, tuple[int, int]]:
    """The picture size of each, by the number that OpenCV has for it."""
    names = _mac_camera_names() if sys.platform == "darwin" else _linux_camera_names()
    sizes = ROBOT_CAMERA_SIZES.items()
    return {
        str(n): size for n, name in sorted(names.items()) for known, size in sizes if known in name
    }


def _linux_camera_names() -> dict[int, str]:
    files = VIDEO_DEVICES.glob("video*/name")
    return {int(file.parent.name.removeprefix("video")): file.read_text() for file in files}


def _mac_camera_names() -> dict[int, str]:
    """OpenCV numbers them in the order of their ids."""
    try:
        listing = ["system_profiler", "-json", "SPCameraDataType"]
        cameras = json.loads(subprocess.check_output(listing, timeout=10))["SPCameraDataType"]
        cameras.sort(key=lambda camera: camera["spcamera_unique-id"])
        return {number: camera["_name"] for number, camera in enumerate(cameras)}
    except (OSError, subprocess.SubprocessError, ValueError, LookupError) as error:
        log.warning("Cannot list the cameras (%r). Set REACHY_CAMERA to the robot's.", error)
        return {}


class RobotFeed(Feed):
    """Through the SDK's media, which is None while the robot is out of reach."""

    on_head = True

    def __init__(self, media: Callable[[], Any]) -> None:
        self._media = media
        self._to_skip = 1  # the SDK keeps its last frame, however old

    def advance(self) -> bool:
        deadline = time.monotonic() + ROBOT_FRAME_SECONDS
        while time.monotonic() < deadline and (media := self._media()):
            if (picture := media.get_frame()) is None:
                time.sleep(0.02)
            elif self._to_skip:
                self._to_skip -= 1
            else:
                self._picture = picture
                return True
        return False


class _Device(Feed):
    def __init__(self, capture: Any, *, on_head: bool) -> None:
        self.on_head = on_head
        self._capture = capture
        self._to_skip = SETTLING_FRAMES

    def advance(self) -> bool:
        while self._capture.grab():
            if not self._to_skip:
                return True
            self._to_skip -= 1
        return False

    def picture(self) -> Picture | None:
        return self._capture.retrieve()[1]

    def close(self) -> None:
        self._capture.release()


class _Video(_Device):
    """It runs from the moment `began`, watched or not, and starts again at its end."""

    def __init__(self, capture: Any, began: float) -> None:
        import cv2

        super().__init__(capture, on_head=False)
        self._began = began
        self._rate = max(1.0, capture.get(cv2.CAP_PROP_FPS))
        self._length = max(1, round(capture.get(cv2.CAP_PROP_FRAME_COUNT)))
        self._position = 0

    def advance(self) -> bool:
        import cv2

        frames = (time.monotonic() - self._began) * self._rate
        time.sleep((1 - frames % 1) / self._rate)
        due = int(frames) % self._length
        if not self._position <= due < self._position + self._rate:
            self._capture.set(cv2.CAP_PROP_POS_FRAMES, due)
            self._position = due
        grabbed = all(self._capture.grab() for _ in range(due + 1 - self._position))
        self._position = due + 1
        return grabbed


class _Still(Feed):
    """The file is read again when it changes."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._version: tuple[int, int, int] | None = None

    def advance(self) -> bool:
        import cv2

        time.sleep(STILL_SECONDS)
        try:
            status = self._file.stat()
        except FileNotFoundError:
            return False
        if (version := (status.st_ino, status.st_size, status.st_mtime_ns)) != self._version:
            self._version, self._picture = version, cv2.imread(str(self._file))
        return self._picture is not None
