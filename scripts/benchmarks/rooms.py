"""Wakes and words in simulated rooms, beside the `hear` command of an earlier checkout."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import soundfile

from hey_reachy.devices.ears.dictation import Heard
from hey_reachy.devices.ears.listener import build_listener, calls_in
from hey_reachy.devices.ears.recogniser import Transcript
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.setup import ADAPTATIONS
from hey_reachy.devices.ears.teaching import TaughtPhrases, learn_phrase
from hey_reachy.devices.ears.transcriber import Transcriber
from hey_reachy.devices.ears.whisper import Whisper
from scripts.benchmarks import acoustics, clips
from scripts.benchmarks.ears import blocks_of, installed
from scripts.benchmarks.word_errors import word_error_rate
from tests.support.product import test_models

PHRASES = {
    "amelia": "amelia",
    "computer": "computer",
    "hey computer": "hey_computer",
    "hey k nine": "hey_k9",
    "hey ziggy": "hey_ziggy",
    "smart mirror": "smart_mirror",
}
MOST_CLIPS = 25  # of one phrase
LESSON = 5
ACCENTED_CLIPS = 60
MAIN_CONDITIONS = acoustics.CONDITIONS[:3]
SECTIONS = ("wakes", "teaching", "false", "inventions", "words", "accents")
OWN_WORDS = ("It is twenty one degrees in the kitchen, and the back door is still open.",) * 3


def ours(phrase, spoken, **given):
    """For each clip, what was heard after each wake."""
    settings, assets = installed(wake_phrase=phrase, **given)
    listener = build_listener(assets, settings[EarSettings])
    return [[heard for _, heard in calls_in(blocks_of(c.samples), listener)] for c in spoken]


def earlier(checkout):
    def hear(phrase, spoken):
        with tempfile.TemporaryDirectory() as folder:
            files = [f"{folder}/{number}.wav" for number in range(len(spoken))]
            for file, clip in zip(files, spoken, strict=True):
                soundfile.write(file, clip.samples, clips.RATE, "FLOAT")
            settings = {
                "PYTHONPATH": str(checkout / "src"),
                "WAKE_PHRASE": phrase,
                "REACHY_MODELS_DIR": str(test_models()),
                "REACHY_DATA_DIR": folder,
            }
            command = [sys.executable, "-P", "-m", "hey_reachy", "hear", *files]
            lines = subprocess.check_output(command, env=os.environ | settings, timeout=3600)
        wakes = (json.loads(line)["wakes"] for line in lines.splitlines())
        return [
            [Heard(Transcript(w["request"], "unsure" in w), 0, np.zeros(0), False) for w in each]
            for each in wakes
        ]

    return hear


class Benchmark:
    def __init__(self, data, held_out, baseline, folder):
        self._data, self._held_out, self._folder = data, held_out, folder
        self._listeners = {"now": ours} | ({"before": earlier(baseline)} if baseline else {})
        self._speakers = clips.Speakers(test_models(), held_out)
        own_voice = clips.Speakers(test_models(), False).saying(OWN_WORDS)[:1]
        self._rooms = acoustics.Rooms(data, held_out, own_voice)
        self._calls = self._wake_clips("computer")[:8]

    def _wake_clips(self, phrase):
        every = clips.recordings(self._data / "wake" / PHRASES[phrase], self._held_out)
        return every[:: max(1, len(every) // MOST_CLIPS)][:MOST_CLIPS]

    def _in_rooms(self, hear, phrase, spoken, conditions):
        every = [clip for each in conditions for clip in self._rooms.heard(spoken, each)]
        heard = iter(hear(phrase, every))
        return {each: [next(heard) for _ in spoken] for each in conditions}

    def wakes(self):
        for name, hear in self._listeners.items():
            found, tried = Counter(), Counter()
            for phrase in PHRASES:
                spoken = self._wake_clips(phrase)
                heard = self._in_rooms(hear, phrase, spoken, MAIN_CONDITIONS)
                heard |= self._in_rooms(hear, phrase, spoken[::3], acoustics.CONDITIONS[3:])
                own = Counter({each: sum(map(bool, calls)) for each, calls in heard.items()})
                print(f"  {name}, {phrase}, {len(spoken)} clips:", dict(own), flush=True)
                found, tried = found + own, tried + Counter({c: len(h) for c, h in heard.items()})
            print(f"wakes, {name}:", *(f"{c} {found[c]} of {tried[c]}," for c in tried), flush=True)

    def teaching(self):
        for phrase in ("amelia", "hey k nine", "hey ziggy"):
            spoken, folder = self._wake_clips(phrase), self._folder / "taught"
            settings, assets = installed(wake_phrase=phrase)
            lesson = [clip.samples for clip in spoken[:LESSON]]
            TaughtPhrases(folder).keep(
                taught := learn_phrase(assets, settings[EarSettings], lesson)
            )
            print(f"taught {phrase}:", taught.heard_as, taught.written_as, flush=True)
            for given in ({}, {"reachy_data_dir": folder}):
                rest = self._rooms.heard(spoken[LESSON:], "across")
                found = sum(map(bool, ours(phrase, rest, **given)))
                print(f"  {'after' if given else 'before'}: {found} of {len(rest)}", flush=True)

    def false(self):
        kinds = ("read", "sounds")
        talk, sounds = (
            clips.recordings(self._data / "background" / k, self._held_out) for k in kinds
        )
        tune = acoustics.music(60 * clips.RATE, np.random.default_rng(0)) / 50
        every = [*self._rooms.heard(talk, "across"), *sounds, clips.Clip(tune)]
        hours = sum(len(clip.samples) for clip in every) / clips.RATE / 3600
        for name, hear in self._listeners.items():
            for phrase in ("hey reachy", "amelia", "hey ziggy"):
                count = sum(map(len, hear(phrase, every)))
                print(f"false wakes in {hours:.2f} h, {phrase}, {name}: {count}", flush=True)
            near = hear("hey reachy", self._speakers.near_misses())
            print(f"near misses, {name}: {sum(map(bool, near))} of {len(near)}", flush=True)

    def inventions(self):
        """A wake, and then only a household sound, turned up to the level of speech."""
        sounds = clips.recordings(self._data / "background/sounds", self._held_out)
        loud = [
            clips.Clip(0.1 * c.samples / np.abs(c.samples).max()) for c in sounds if c.samples.any()
        ]
        spoken = clips.after_calls(loud, self._calls)
        for name, hear in self._listeners.items():
            heard = [calls[0] for calls in hear("computer", spoken) if calls]
            taken = [each.text for each in heard if each.text and not each.words.is_unsure]
            print(f"sounds taken for a request, {name}: {len(taken)} of {len(heard)}", taken)

    def words(self):
        """Each real command is said in three rooms. A missed wake does not count."""
        assist, people = clips.written_requests(self._data, self._held_out, 25)
        real = clips.real_commands(self._data, self._held_out)
        sets = {
            "real commands": [clip for clip in real for _ in range(3)],
            "Assist's sentences": self._speakers.saying(assist),
            "people's other requests": self._speakers.saying(people),
        }
        for kind, spoken in sets.items():
            calls = clips.after_calls(spoken, self._calls)
            for name, hear in self._listeners.items():
                for where, heard in self._in_rooms(
                    hear, "computer", calls, MAIN_CONDITIONS
                ).items():
                    pairs = [(c.text, h[0].text) for c, h in zip(spoken, heard, strict=True) if h]
                    rate = word_error_rate(pairs)
                    print(
                        f"word errors, {len(pairs)} {kind}, {where}, {name}: {rate:.1%}", flush=True
                    )

    def accents(self):
        """Beside Whisper as it was published, on its 30 s window."""
        spoken = clips.more_accented(self._data, self._held_out)
        models = {"now": ADAPTATIONS["base.en"], "plain Whisper": "whisper-base.en"}
        for age in ("adult", "child"):
            own = [clip for clip in spoken if clip.name.startswith(age)]
            own = own[:: len(own) // ACCENTED_CLIPS][:ACCENTED_CLIPS]
            for name, model in models.items():
                transcriber = Transcriber(
                    Whisper(test_models() / f"{model}-ct2", is_adapted=name == "now")
                )
                pairs = [
                    (e.text, transcriber.words_in_recording(blocks_of(e.samples))) for e in own
                ]
                print(f"word errors, {len(own)} {age} clips, {name}: {word_error_rate(pairs):.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with wake/, background/ and commands/")
    parser.add_argument("--baseline", type=Path, help="a checkout to compare with")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--tuning", action="store_true", help="use the half that is not held out")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REACHY_DATA_DIR"] = folder  # so that nothing of the developer's is used
        benchmark = Benchmark(chosen.data, not chosen.tuning, chosen.baseline, Path(folder))
        for section in chosen.only:
            getattr(benchmark, section)()


if __name__ == "__main__":
    main()
