import numpy as np
import pytest
from piper.phonemize_espeak import EspeakPhonemizer

from hey_reachy.devices.voice.pronunciation import pronounce
from hey_reachy.devices.voice.sound import Sound
from hey_reachy.words.prose import clean_reply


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
        ("It rose 10-15%.", "It rose 10 to 15 percent."),
        ("...", ""),
    ],
)
def test_what_is_spoken(written, spoken):
    assert pronounce(clean_reply(written)) == spoken


@pytest.fixture(scope="module")
def phonemes():
    """As Piper is given them, without stress, pauses and the breaks between words."""
    phonemizer = EspeakPhonemizer()
    return lambda text: [
        sound
        for sentence in phonemizer.phonemize("en-us", text)
        for sound in sentence
        if sound.isalpha() and sound not in "\u02c8\u02cc"
    ]


@pytest.mark.parametrize(
    ("written", "as_a_person_says_it"),
    [
        ("It costs $12.50.", "It costs 12 dollars and 50 cents."),
        ("£1 or £0.99", "1 pound or 99 pence"),
        ("3.5 € of $1.5 million", "3 euros and 50 cents of 1 point 5 million dollars"),
        ("at 8:00", "at 8 o'clock"),
        ("at 8:00 AM or 9:05 p.m.", "at 8 AM or 9 oh 5 PM"),
        ("from 17:00-18:30", "from 5 PM to 6 30 PM"),
        ("on 2026-03-05", "on March fifth, twenty twenty-six"),
        ("on Monday, May 3", "on Monday, May third"),
        ("born 21 June 1969", "born the twenty-first of June nineteen sixty-nine"),
        ("in the 1990s", "in the nineteen nineties"),
        ("from 1939-1945", "from nineteen thirty-nine to nineteen forty-five"),
        ("in 1500 metres", "in 1500 metres"),
        ("the 22nd time", "the twenty-second time"),
        ("3/3 passed", "3 out of 3 passed"),
        ("3/4 of it, then 1/8", "3 quarters of it, then an eighth"),
        ("1½ tsp", "1 and a half teaspoons"),
        ("open 24/7", "open 24 7"),
        ("for 10-15 min", "for 10 to 15 minutes"),
        (
            "1 kWh, 1.5 kWh and 21 kWh",
            "1 kilowatt hour, 1 point 5 kilowatt hours and 21 kilowatt hours",
        ),
        ("2 h 5 min", "2 hours 5 minutes"),
        ("-1 °C", "minus 1 degree Celsius"),
        ("Henry VIII", "Henry the eighth"),
        ("Queen Elizabeth I ruled", "Queen Elizabeth the first ruled"),
        ("World War II", "World War 2"),
        ("Yes I can", "Yes I can"),
        ("Dr. Lee of Baker St. vs. St. Paul", "Doctor Lee of Baker Street versus Saint Paul"),
        ("https://example.com/help", "example dot com slash help"),
        ("sam@example.co.uk", "sam at example dot co dot uk"),
        ("call 555-0123", "call 5 5 5, 0 1 2 3"),
        ("at 192.168.1.5", "at 192 dot 168 dot 1 dot 5"),
    ],
)
def test_it_is_said_as_a_person_would(phonemes, written, as_a_person_says_it):
    assert phonemes(pronounce(written)) == phonemes(as_a_person_says_it), pronounce(written)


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
