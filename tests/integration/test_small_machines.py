"""What set-up chooses for a machine like the Wireless robot, and what stops its start."""

import socket
from unittest.mock import Mock

import pytest

from hey_reachy import main
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.settings import SourceSettings
from hey_reachy.devices.eyes.feature import the_camera, the_face_tracker
from hey_reachy.devices.voice import setup
from hey_reachy.devices.voice.settings import VoiceSettings
from hey_reachy.launcher import memory
from hey_reachy.launcher.assets import SLOW_MARK, Assets, Consent
from hey_reachy.links.satellite.identity import Identity
from hey_reachy.wiring.app import setup_steps
from tests.support.planning import assistant_in
from tests.support.product import test_models

USUAL_VOICE = VoiceSettings().piper_voice


@pytest.mark.parametrize(("slowest", "voice"), [(100, USUAL_VOICE), (0, setup.QUICK_VOICE)])
def test_a_voice_that_cannot_keep_up_gives_way(tmp_path, monkeypatch, slowest, voice):
    for name in (USUAL_VOICE, setup.QUICK_VOICE):
        for ending in ("onnx", "onnx.json"):
            (tmp_path / f"{name}.{ending}").symlink_to(test_models() / f"{USUAL_VOICE}.{ending}")
    assets = Assets(SourceSettings(reachy_models_dir=tmp_path), Consent(), None)
    monkeypatch.setattr(setup, "SLOWEST_PACE", slowest)

    setup.fetch_to_suit(assets, VoiceSettings())

    assert setup.piper_voice(assets, VoiceSettings()).stem == voice
    assert setup.piper_voice(assets, VoiceSettings(piper_voice=USUAL_VOICE)).stem == USUAL_VOICE


@pytest.mark.parametrize(("given", "tracks"), [({}, False), ({"face_track": True}, True)])
def test_a_slow_machine_follows_faces_only_when_told_to(tmp_path, given, tracks):
    (tmp_path / SLOW_MARK).touch()

    app = assistant_in(tmp_path, stand_ins={the_camera: Mock()}, **given).app

    assert the_face_tracker(app).enabled == tracks


@pytest.mark.parametrize(("gigabytes", "is_offered"), [(4, False), (16, True)])
def test_models_are_offered_only_where_they_fit(tmp_path, monkeypatch, gigabytes, is_offered):
    monkeypatch.setattr(memory.Machine, "this_one", lambda: memory.Machine(gigabytes * 1e9, 4))
    app = assistant_in(tmp_path, reachy_camera="0").app

    parts = " ".join(step.part for step in setup_steps(app, with_vision=True).steps).lower()

    assert ("language model" in parts, "vision" in parts) == (is_offered, is_offered), parts


def test_two_wireless_robots_are_two_devices(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "reachy-mini")

    assert len({Identity("Reachy Mini", "", key).mac for key in ("one", "other", "one")}) == 2


def test_an_old_sdk_is_named_with_its_remedy(monkeypatch):
    monkeypatch.setattr(main, "version", lambda _: "1.12.0")

    with pytest.raises(Unavailable, match=r"1\.12\.0.*Update the robot"):
        main._require_a_fit_system()


def test_windows_is_refused_in_words(monkeypatch):
    monkeypatch.setattr(main, "os", type("Windows", (), {"name": "nt"}))

    with pytest.raises(Unavailable, match="not on Windows"):
        main._require_a_fit_system()
