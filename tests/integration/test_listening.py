"""The listener, on the real Vosk, Whisper and Silero models."""

import functools

import numpy as np
import pytest

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.settings import SourceSettings
from hey_reachy.devices.ears import setup
from hey_reachy.devices.ears.audio import in_steps, to_blocks
from hey_reachy.devices.ears.dictation import Heard
from hey_reachy.devices.ears.listener import ToldToStop, build_listener, calls_in
from hey_reachy.devices.ears.phrase import words_of
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.setup import VOSK_NAME
from hey_reachy.devices.ears.spotter import SoundGate
from hey_reachy.devices.ears.whisper import Whisper
from hey_reachy.launcher.assets import Assets, Consent
from tests.support.product import CHECKOUT, WHISPER_FOLDERS, test_models
from tests.support.recordings import RATE, flite, hiss, paused, speech


@functools.cache
def listener_with(**settings):
    source = SourceSettings(reachy_models_dir=test_models(), model_source="none")
    return build_listener(Assets(source, Consent(), CHECKOUT), EarSettings(**settings))


@pytest.fixture(scope="module", params=["whisper", "vosk"])
def listener(request):
    made = listener_with(transcriber=request.param)
    assert made.transcriber.recogniser.name.lower() == request.param
    return made


def blocks(*parts):
    return to_blocks([speech(*parts, 2)[:, None]], RATE)


def plain(text):
    return " ".join(words_of(text))


def requests_in(listener, *parts):
    return [plain(heard.text) for _, heard in calls_in(blocks(*parts), listener)]


@pytest.mark.parametrize(
    "parts",
    [
        ["Hey Reechy look left"],
        ["Hey Reechy.", 1.5, "Look left."],
        ["That was the news.", "Hey Reechy look left"],
        ["Hey Reechy.", 1, "Hey Reechy look left"],
    ],
)
def test_the_request_is_whole_and_holds_none_of_the_phrase(parts):
    assert requests_in(listener_with(), *parts) == ["look left"]


def test_either_transcriber_takes_one_breath_or_a_pause(listener):
    parts = ("Hey Reechy what time is it", 2, "Hey Reechy.", 1.5, "What time is it?")

    assert requests_in(listener, *parts) == ["what time is it"] * 2


def test_a_hesitation_does_not_end_the_request(listener):
    heard = requests_in(listener, "Hey Reechy, turn your head", 0.9, "to the left.")

    assert heard == ["turn your head to the left"]


@pytest.mark.parametrize(
    "words", ["Hey Rachel.", "I can't reach it.", "We did some outreach.", "Hey, reach for it."]
)
def test_near_misses_do_not_wake_it(listener, words):
    assert requests_in(listener, words) == []


@pytest.mark.parametrize("after", [6, hiss(6, 0.03)], ids=["silence", "fan"])
def test_no_words_come_from_silence_or_noise(listener, after):
    assert requests_in(listener, "Hey Reechy.", after, "Look left.") == [""]
    assert listener.transcriber.words_in_recording(blocks(after)) == ""


def test_a_request_ends_promptly_in_fan_noise(listener):
    # Vosk dithers its input, so a wake in noise is a matter of chance, and for the benchmark.
    request = speech("What time is it?", 2)
    sound = np.concatenate([speech("Hey Reechy."), request + hiss(9, 0.01)[: len(request)]])
    listener.reset()

    news = [listener.feed(block) for block in to_blocks([sound[:, None]], RATE)]

    assert [plain(item.text) for item in news if hasattr(item, "text")] == ["what time is it"]


def test_a_request_that_outlasts_the_usual_length_is_whole():
    talk = "Hey Reechy remember that my nephew who comes to stay with us every second weekend in "
    talk += "the summer and who loves to cook with his grandmother on Sunday mornings "
    talk += "must never have peanuts"
    [request] = requests_in(listener_with(), talk)
    assert len(flite(talk)) > 9 * RATE
    assert request.startswith("remember that my nephew")
    assert request.endswith("must never have peanuts")


def test_endless_talk_and_sound_that_breaks_off_are_refused():
    listener, words = listener_with(), flite("we walked along the river and we saw some boats")

    def heard_in(*parts):
        listener.reset()
        news = [listener.feed(block) for block in to_blocks([speech(*parts)[:, None]], RATE)]
        return next(each for each in [*news, listener.finish()] if isinstance(each, Heard))

    endless, cut = heard_in("Hey Reechy", *[words] * 25), heard_in("Hey Reechy", words[:-RATE])
    assert (endless.text, "too long" in endless.refusal.apology) == ("", True)
    assert (cut.text, "didn't hear the end" in cut.refusal.apology) == ("", True)


@pytest.mark.parametrize("phrase", ["Computer", "okay, little robot"])
def test_any_phrase_of_known_words(phrase):
    listener = listener_with(wake_phrase=phrase)

    assert requests_in(listener, "Hey Reechy, nod.", 1, f"{phrase}, look left.") == ["look left"]


def test_sensitivity_trades_misses_against_false_wakes():
    woke = [
        bool(requests_in(listener_with(wake_sensitivity=level), "Hey Ricky, how are you?"))
        for level in (0, 1)
    ]

    assert woke == [False, True]


def test_stop_counts_only_while_busy_and_from_someone_else(listener):
    def stops(**robot):
        listener.reset()
        return [listener.feed(block, **robot) for block in blocks("Stop!")].count(ToldToStop())

    assert stops(busy=True) == 1
    assert stops(busy=False) == 0
    assert stops(busy=True, own_words="The pump has stopped.") == 0


def test_speech_longer_than_whispers_window_is_whole():
    text = listener_with().transcriber.words_in_recording(
        blocks("The morning was cold.", 20, "We walked to the station.", 20, "The train was late.")
    )

    assert plain(text) == "the morning was cold we walked to the station the train was late"


def test_steady_noise_keeps_the_gate_shut():
    gate = SoundGate()
    fan = hiss(10, 0.02)
    voice = np.pad(flite("Hello."), (8 * RATE, 2 * RATE))[: len(fan)]

    is_open = [gate.feed(block) for block in (fan + voice).reshape(-1, RATE // 10)]

    assert not any(is_open[20:80])
    assert any(is_open[80:])


@pytest.mark.parametrize("voice", ["rms", "slt"])
def test_a_voice_with_no_words_is_never_a_sure_request(voice):
    backwards = flite("turn off all the lights and open the door", voice)[::-1]

    [(_, heard)] = calls_in(blocks("Hey Reechy.", 0.5, backwards), listener_with())

    assert heard.words.is_unsure or not heard.text


def test_a_radio_neither_begins_the_request_nor_prolongs_it():
    call = speech(3, "Hey Reechy.", 0.5, "What time is it?", 4)
    radio = np.resize(flite("the river was high and the boats stayed home", "slt"), len(call))

    heard = requests_in(listener_with(), call + 0.15 * radio * call.max() / radio.max())

    assert heard == ["what time is it"]


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Turn off the Govee strip.", "turn off the govee strip"),
        ("Pause the walnut timer.", "pause the walnut timer"),
        ("Add apples to the list.", "add apples to the list"),
        ("Turn off the gravy.", "turn off the gravy"),
    ],
)
def test_a_name_helps_where_it_was_said_and_is_forced_nowhere(said, written):
    names = ["Walnut", "Govee strip", "antennas"]
    whisper = Whisper(test_models() / WHISPER_FOLDERS[1], lambda: names, is_adapted=True)

    assert plain(whisper.transcribe(speech(0.2, said, 0.2)).text) == written


def test_only_the_caller_is_written_down_while_someone_else_talks():
    call = speech(3, "Hey Reechy, add some milk to the shopping list.", 3)
    other = np.resize(flite("the river was high and the boats stayed home", "slt"), len(call))

    heard = requests_in(listener_with(), call + 0.3 * other * call.max() / other.max())

    assert heard == ["add some milk to the shopping list"]


def test_the_plain_model_serves_where_the_adapted_one_cannot_be_fetched(tmp_path, caplog):
    for name in (VOSK_NAME, WHISPER_FOLDERS[0]):
        (tmp_path / name).symlink_to(test_models() / name)
    source = SourceSettings(reachy_models_dir=tmp_path, model_source="none")

    listener = build_listener(Assets(source, Consent(), None), EarSettings())

    assert requests_in(listener, "Hey Reechy what time is it") == ["what time is it"]
    assert "plain Whisper transcribes" in caplog.text


@pytest.mark.parametrize("quick_seconds", [0, 60])
def test_set_up_wants_the_larger_size_only_on_a_quick_machine(tmp_path, monkeypatch, quick_seconds):
    for name in WHISPER_FOLDERS:
        (tmp_path / name).symlink_to(test_models() / name)
    assets = Assets(
        SourceSettings(reachy_models_dir=tmp_path, model_source="none"), Consent(), None
    )
    monkeypatch.setattr(setup, "QUICK_SECONDS", quick_seconds)
    monkeypatch.setattr(setup, "SLOW_SECONDS", 120)

    if quick_seconds:
        with pytest.raises(Unavailable, match=r"whisper-small\.en is missing"):
            setup.fetch_to_suit(assets, EarSettings())
        (larger := tmp_path / f"{setup.ADAPTATIONS['small.en']}-ct2").mkdir()
        assert setup.adapted_model(assets, EarSettings()) == larger
    else:
        assert "base.en stays" in setup.fetch_to_suit(assets, EarSettings())
    assert (
        setup.adapted_model(assets, EarSettings(whisper_model="base.en")).name == WHISPER_FOLDERS[1]
    )
    assert setup.whisper_model(assets, EarSettings()).name == WHISPER_FOLDERS[0]


def test_a_slow_machine_gets_the_smaller_size_only_for_requests(tmp_path, monkeypatch):
    def make(_, size, with_plain):
        (made := tmp_path / f"{setup.ADAPTATIONS[size]}-ct2").mkdir()
        return [made]

    for name in WHISPER_FOLDERS:
        (tmp_path / name).symlink_to(test_models() / name)
    assets = Assets(SourceSettings(reachy_models_dir=tmp_path), Consent(), None)
    monkeypatch.setattr(setup, "SLOW_SECONDS", 0)
    monkeypatch.setattr(setup, "_make_models", make)

    made = setup.fetch_to_suit(assets, EarSettings())

    assert (setup.adapted_model(assets, EarSettings()), "tiny.en" in made.name) == (made, True)
    assert setup.whisper_model(assets, EarSettings()).name == "whisper-base.en-ct2"


def news_in(*parts):
    listener = listener_with()
    listener.reset()
    news = filter(None, map(listener.feed, in_steps(blocks("Hey Reechy.", 0.6, *parts))))
    return [type(each).__name__ for each in news]


def test_one_pause_is_told_early_unless_the_words_are_unfinished():
    assert news_in("Look left.") == ["Woke", "Paused", "Heard"]
    assert news_in("Turn your head to the", 0.9, "left.") == ["Woke", "Paused", "Heard"]
    assert news_in(*paused("Turn left", "and then nod", "and look up")) == [
        "Woke",
        "Paused",
        "Resumed",
        "Heard",
    ]


def test_whisper_runs_on_the_cpu_where_the_gpu_fails(monkeypatch, caplog):
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")

    whisper = Whisper(test_models() / WHISPER_FOLDERS[0])

    assert plain(whisper.transcribe(speech("What time is it?")).text) == "what time is it"
    assert "runs on the CPU" in caplog.text
