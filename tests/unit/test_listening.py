from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from hey_reachy.devices.ears.cleaning import without_echo
from hey_reachy.devices.ears.end_of_speech import SpeechTracker, pause_needed
from hey_reachy.devices.ears.microphone import Microphone
from hey_reachy.devices.ears.mute import MuteSwitch
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.setup import whisper_choice
from hey_reachy.devices.robot.sound_cards import SoundDevice
from hey_reachy.pipeline.understanding.routing import Router
from hey_reachy.wiring.openings import Feelings


def test_a_click_is_not_speech_and_a_far_voice_does_not_prolong_it():
    tracker = SpeechTracker()
    for frames, probability, power in [(1, 0.9, 1), (9, 0, 0), (20, 0.9, 1), (70, 0.9, 0.001)]:
        for _ in range(frames):
            tracker.feed(0.05, probability, power)

    assert tracker.began == pytest.approx(0.5)
    assert 1.5 <= tracker.ended < 2


@pytest.mark.parametrize(
    ("words", "unfinished"),
    [("Nod and", True), ("What is the.", True), ("Look, um...", True), ("What time is it?", False)],
)
def test_an_unfinished_sentence_earns_a_longer_pause(words, unfinished):
    assert (pause_needed(words, 0.6) > 0.6) == unfinished


@pytest.mark.parametrize(("name", "level"), [("Reachy Mini Audio: USB", 0.5), ("A webcam", 0.1)])
def test_only_the_beam_of_the_robots_array_is_heard(tmp_path, name, level):
    device, stereo = SoundDevice(0, name, 16_000, 2), np.tile(np.float32([0.5, -0.3]), (4000, 1))

    @contextmanager
    def stream(_direction, _wanted, capture, _seconds):
        yield device, SimpleNamespace(start=lambda: capture(stereo))

    cards = SimpleNamespace(find=lambda *_: device, stream=stream, wants_fresh_list=False)

    block = next(Microphone(cards, None, MuteSwitch(tmp_path)).blocks())

    assert np.median(block) == pytest.approx(level, abs=0.01)


def test_an_echo_is_damped_and_the_sound_before_it_is_kept():
    seconds = np.arange(8000) / 16_000
    clap = np.random.default_rng(0).normal(size=8000) * 10 ** (-6 * seconds)

    cleaned = without_echo(clap.astype(np.float32))

    assert cleaned[:400] == pytest.approx(clap[:400], abs=0.05)
    assert cleaned[2400:].var() < clap[2400:].var() / 3


@pytest.mark.parametrize(
    ("cores", "machine", "here", "chosen"),
    [
        (2, "x86_64", "", "base.en"),
        (8, "arm64", "", "small.en"),
        (12, "aarch64", "", "base.en"),
        (8, "x86_64", "whisper-base.en-ct2", "base.en"),
    ],
)
def test_whispers_size_suits_the_machine(monkeypatch, cores, machine, here, chosen):
    monkeypatch.setattr(psutil, "cpu_count", lambda **_: cores)
    monkeypatch.setattr("platform.machine", lambda: machine)

    assert whisper_choice(SimpleNamespace(find=here.__eq__), EarSettings()) == chosen


def test_understanding_takes_the_first_hearing_that_it_knows():
    planner = SimpleNamespace(is_plain=lambda text: text.startswith("nod"))
    router = Router("play emotion", Feelings(), lambda: planner)

    assert router.likeliest(["not twice", "nod twice", "nod thrice"]) == "nod twice"
    assert router.likeliest(["who is it", "how is it"]) == "who is it"
