"""The camera's owner, faces, and who is in view."""

import threading
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from hey_reachy.abilities.presence.watch import Visitors, counts_in, has_changed, thumbnail_of
from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.devices.eyes.camera import Camera, Frame
from hey_reachy.devices.eyes.tracking import FaceFinder
from tests.support.pictures import drawn_face, scene, write_video
from tests.support.processes import wait_for


class Webcam:
    """Stands in for cv2.VideoCapture, on a device that can fail."""

    def __init__(self):
        self.misses = self.opened = self.released = self.level = 0
        self.repeats = False
        self.flowing = threading.Event()
        self.flowing.set()

    def __call__(self, device):
        self.opened += 1
        return self

    def grab(self):
        self.flowing.wait(30)
        time.sleep(0.01)
        self.misses -= 1
        self.level += not self.repeats
        return self.misses < 0

    def retrieve(self):
        return True, np.full((4, 4, 3), self.level % 256, np.uint8)

    def release(self):
        self.released += 1


@pytest.fixture
def webcam(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", device := Webcam())
    yield device
    device.flowing.set()


@pytest.fixture
def camera():
    with closing(Camera("0", look_seconds=1)) as made:
        yield made


def test_three_empty_reads_are_retried_and_all_askers_share_one_opening(webcam, camera):
    webcam.misses = 3
    asked_at = time.monotonic()

    first, second = camera.fresh_frame(), camera.fresh_frame()

    assert asked_at < first.taken_at < second.taken_at
    assert webcam.opened == 1
    wait_for(lambda: webcam.released)


@pytest.mark.parametrize("fault", ["unplugged", "blocked", "repeating"])
def test_a_failed_camera_gives_no_stale_frame_and_comes_back(webcam, camera, fault):
    webcam.repeats = fault == "repeating"
    camera.fresh_frame()
    webcam.misses = 10**6 * (fault == "unplugged")
    if fault == "blocked":
        webcam.flowing.clear()
    time.sleep(0.1)

    with pytest.raises(VisionUnavailable, match="gave no picture"):
        camera.fresh_frame()
    webcam.misses, webcam.repeats = 0, False
    webcam.flowing.set()
    assert camera.fresh_frame().picture.shape == (4, 4, 3)


def test_a_camera_that_is_switched_off_is_never_opened(webcam):
    with pytest.raises(VisionUnavailable, match="switched off"):
        Camera("none", 1).fresh_frame()

    assert not webcam.opened


def test_a_video_plays_on_and_starts_again(tmp_path):
    film = write_video(tmp_path / "film.mp4", [scene() * 0] * 8 + [scene()] * 8)
    with closing(Camera(str(film), 3)) as camera:
        for is_light in (True, False, True):
            wait_for(lambda light=is_light: (camera.fresh_frame().picture.mean() > 40) == light)


def test_the_nearest_face_is_found():
    two = scene((drawn_face(80), -25, 0), (drawn_face(150), 20, 8))

    assert FaceFinder().bearing_in(Frame(two, 0)) == pytest.approx((20, 8), abs=3)
    assert FaceFinder().bearing_in(Frame(scene(), 0)) is None


@pytest.mark.parametrize(
    ("description", "humans", "cats"),
    [
        ("A man and a young woman are sitting at a table.", 2, 0),
        ("Three black cats sleep beside someone.", 1, 3),
        ("A tabby cat.", 0, 1),
        ("There are no people or cats, but a dog by a cat bed.", 0, 0),
        ("I don't see anyone. Many manuals lie on a catalogue.", 0, 0),
    ],
)
def test_a_description_is_counted(description, humans, cats):
    assert counts_in(description) == {"human": humans, "cat": cats}


def test_a_visitor_who_is_missed_once_has_not_left():
    visitors = Visitors()

    changes = [visitors.changes({"cat": count}) for count in (1, 0, 2, 0, 0, 0, 1)]

    assert changes == [["cat"], [], [], [], [], ["cat"], ["cat"]]


def test_noise_and_light_are_no_change_and_a_visitor_is():
    room = thumbnail_of(Frame(scene(), 0))
    noisy = scene() + np.random.default_rng(0).integers(20, 60, scene().shape, np.uint8)

    assert not has_changed(thumbnail_of(Frame(noisy, 0)), room)
    assert has_changed(thumbnail_of(Frame(scene((drawn_face(100), 0, 0)), 0)), room)
