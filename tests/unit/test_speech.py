import numpy as np
import pytest

from hey_reachy.features.voice.pronunciation import pronounce
from hey_reachy.features.voice.sound import Sound
from hey_reachy.language.prose import clean_reply


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("**pump_3** is at -4.5 °C \N{FIRE}", "pump 3 is at minus 4 point 5 degrees Celsius"),
        ("Rooms:\n- hall\n- den", "Rooms: hall, den"),
        ("Say [[x]] now.", "Say x now."),
        ('It is warm. {"t": 21}', "It is warm."),
        ("Here:\n| a | b |\n|---|---|\n| 1 | 2 |", "Here:"),
        ("See [the docs](https://example.com/a).", "See the docs."),
        ("I am Reachy.", "I am Reechy."),
        ("It rose 10-15%.", "It rose 10-15 percent."),
        ("...", ""),
    ],
)
def test_what_is_spoken(written, spoken):
    assert pronounce(clean_reply(written)) == spoken


def test_the_reply_keeps_digits_and_the_name():
    assert clean_reply("*Reachy* reads -4.5 °C.") == "Reachy reads -4.5 °C."


def test_a_long_reply_is_cut_between_sentences():
    reply = clean_reply("This is one whole sentence. " * 50)

    assert len(reply) <= 240
    assert reply.endswith("sentence.")


def test_resampling_keeps_pitch_and_length():
    tone = np.sin(2 * np.pi * 440 * np.arange(22_050) / 22_050).astype(np.float32)

    frames = Sound(tone, 22_050).frames(16_000, 2)

    assert frames.shape == (16_000, 2)
    assert np.abs(np.fft.rfft(frames, axis=0)).argmax(axis=0).tolist() == [440, 440]
