"""Clips for the ears benchmark: public recordings, synthetic voices, and noise to mix in.

Every set has a part that was used for tuning and a part that was held out.
"""

import csv
import io
import json
import subprocess
import tarfile
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
import soxr
from piper import PiperVoice, SynthesisConfig

RATE = 16_000
NOISE_BELOW_DB = 10

TUNING_VOICES = ("en_US-ljspeech-medium", "rms", "slt")
HELD_OUT_VOICES = ("en_US-john-medium", "en_GB-cori-high", "awb", "kal16")
# How slowly a voice speaks, and how far its pitch and formants are raised.
MANNERS = ((1.0, 1.0), (0.85, 0.93), (1.2, 1.08))

REQUESTS = (
    "Nod twice.",
    "Look left.",
    "What do you see?",
    "Wiggle your antennas.",
    "Shake your head and then look up.",
    "Is the kitchen window open?",
    "Turn right by forty degrees.",
    "Tell me a joke.",
    "Each room is warm, right?",
    "Play emotion we won the match.",
)
NEAR_MISSES = (
    "Hey Rachel.",
    "Hey Rachel, look at this.",
    "Hey, reach for it.",
    "Peachy.",
    "Everything is just peachy today.",
    "I can't reach it.",
    "We did some outreach.",
    "Hey Richard, come here.",
    "Hey teacher, I have a question.",
    "They reached the top at noon.",
    "Hey, really? That is great.",
    "Hey Ricky, how are you?",
    "Hey, reach over and grab that.",
    "Hey, each of you gets one.",
    "That was a bit preachy.",
    "Hey Regina.",
    "I built my Reechy last week.",
    "The song is by Lionel Richie.",
)


@dataclass(frozen=True)
class Clip:
    samples: np.ndarray
    text: str = ""
    name: str = ""


def part(items, held_out):
    """The first half is for tuning. Files are in the order of their speakers, where known."""
    items = sorted(items)
    return items[len(items) // 2 :] if held_out else items[: len(items) // 2]


def recordings(folder, held_out):
    return [Clip(read(file), name=file.name) for file in part(folder.iterdir(), held_out)]


def transcribed(data, kind, held_out):
    with (data / "transcribed/transcripts.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if kind in row["path"]]
    speakers = part({row["speaker"] for row in rows}, held_out)
    return [
        Clip(read(data / "transcribed" / row["path"]), row["text"], row["path"])
        for row in rows
        if row["speaker"] in speakers
    ]


def more_accented(data, held_out):
    """Adults and children, of whom every sixth is held out. So are those of `transcribed`."""
    with (data / "transcribed/transcripts.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if "accented" in row["path"]]
    tested = part({row["speaker"] for row in rows}, True)
    with tarfile.open(data / "transcribed/accented-more.tar") as archive:
        table = io.TextIOWrapper(archive.extractfile("accented-more/transcripts.tsv"))
        rows = list(csv.DictReader(table, delimiter="\t"))
        tested += sorted({row["speaker"] for row in rows})[::6]
        return [
            Clip(
                read(archive.extractfile(f"accented-more/{row['path']}")),
                row["text"],
                f"{'child' if int(row['age']) < 16 else 'adult'} {row['speaker']}",
            )
            for row in rows
            if (row["speaker"] in tested) == held_out
        ]


def read(file):
    return soundfile.read(file, dtype="float32")[0]


class Speakers:
    """Says sentences in every voice and manner. `voices` holds Piper's files."""

    def __init__(self, voices, held_out):
        self._folder = voices
        self._names = HELD_OUT_VOICES if held_out else TUNING_VOICES
        onnxruntime.set_seed(0)

    def calls(self):
        """Each request after the wake phrase, in one breath or after a pause by turns."""
        clips = []
        for turn, (voice, manner, request) in enumerate(self._each(REQUESTS)):
            if (turn + turn // len(REQUESTS)) % 2:
                samples = self.say(f"Hey Reechy {request.lower()}", voice, manner)
            else:
                call, words = (self.say(text, voice, manner) for text in ("Hey Reechy!", request))
                samples = np.concatenate([call, np.zeros(round(0.6 * RATE), np.float32), words])
            clips.append(Clip(samples, request, f"{voice} {manner}"))
        return clips

    def saying(self, texts):
        """Each text once, with the voices and manners taking turns."""
        ways = [(voice, manner) for manner in MANNERS for voice in self._names]
        return [Clip(self.say(text, *ways[n % len(ways)]), text) for n, text in enumerate(texts)]

    def near_misses(self):
        return [
            Clip(self.say(text, voice, manner), text, f"{voice} {manner}")
            for voice, manner, text in self._each(NEAR_MISSES)
        ]

    def _each(self, texts):
        return [(v, manner, text) for v in self._names for manner in MANNERS for text in texts]

    def say(self, text, voice, manner):
        slowness, pitch = manner
        if "-" in voice:
            piper = _piper(self._folder / f"{voice}.onnx")
            chunks = piper.synthesize(text, SynthesisConfig(length_scale=slowness * pitch))
            samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
            rate = piper.config.sample_rate
        else:
            stretch = f"duration_stretch={slowness * pitch}"
            command = ["flite", "-voice", voice, "--setf", stretch, "-t", text, "-o", "/dev/stdout"]
            wav = subprocess.run(command, capture_output=True, check=True, timeout=60).stdout
            samples, rate = soundfile.read(io.BytesIO(wav), dtype="float32")
        return 0.5 * soxr.resample(samples, rate * pitch, RATE)


@cache
def _piper(file: Path):
    return PiperVoice.load(file)


def noise(kind, length, random, talkers):
    """A fan, a kitchen's clatter, or four people talking. `talkers` are clips of speech."""
    if kind == "babble":
        chosen = random.choice(len(talkers), 4)
        voices = [np.resize(talkers[n].samples[RATE:], length) for n in chosen]
        return sum(voice / voice.std() for voice in voices)
    spectrum = np.fft.rfft(random.standard_normal(length))
    pink = np.fft.irfft(spectrum / np.sqrt(np.arange(len(spectrum)) + length / 200), length)
    pink /= pink.std()
    if kind == "clatter":
        seconds = np.arange(RATE // 4) / RATE
        for start in random.integers(0, length - len(seconds), 4 * length // RATE):
            ring = np.sin(2 * np.pi * random.uniform(800, 6000, (3, 1)) * seconds).sum(axis=0)
            pink[start : start + len(seconds)] += (
                random.uniform(2, 9) * ring * np.exp(-40 * seconds)
            )
    return pink


def with_noise(clips, talkers):
    """Each clip with a second of noise before and after it, and the same noise under it."""
    random = np.random.default_rng(0)
    mixed = []
    for turn, clip in enumerate(clips):
        samples = np.pad(clip.samples, RATE)
        kind = ("fan", "clatter", "babble")[turn % 3]
        added = noise(kind, len(samples), random, talkers)
        added *= speech_level(clip.samples) / added.std() / 10 ** (NOISE_BELOW_DB / 20)
        mixed.append(Clip((samples + added).astype(np.float32), clip.text, f"{clip.name} {kind}"))
    return mixed


def speech_level(samples):
    """The RMS of the 20 ms frames within 20 dB of the loudest, so that pauses do not count."""
    power = np.mean(samples[: len(samples) // 320 * 320].reshape(-1, 320) ** 2, axis=1)
    return np.sqrt(power[power > power.max() / 100].mean())


def real_commands(data, held_out):
    """Every second one. They seem to be of one speaker."""
    lines = (data / "commands/transcripts.tsv").read_text().splitlines()[held_out::2]
    rows = (line.split("\t") for line in lines)
    return [Clip(read(data / "commands" / name), text, name) for name, text in rows]


def written_requests(data, held_out, count):
    """Home Assistant's test sentences, and as many that people wrote for SLURP."""
    recorded = {clip.text.lower() for half in (0, 1) for clip in real_commands(data, half)}
    assist = [json.loads(line)["text"] for line in (data / "text/assist_en.jsonl").open()]
    people = (data / "text/slurp_devel.txt").read_text().splitlines()
    random = np.random.default_rng(0)
    return [
        [str(t) for t in random.permutation(texts[held_out::2]) if t.lower() not in recorded][
            :count
        ]
        for texts in (assist, people)
    ]


def after_calls(requests, calls):
    """Each request follows one of the wake clips, at the same level and after a short pause."""

    def trimmed(samples):
        loud = np.flatnonzero(np.abs(samples) > 0.05 * np.abs(samples).max())
        return samples[max(0, loud[0] - RATE // 10) : loud[-1] + RATE // 10]

    joined = []
    for request, call in zip(requests, cycle(calls)):
        words, phrase = trimmed(request.samples), trimmed(call.samples)
        phrase = phrase * speech_level(words) / speech_level(phrase)
        samples = np.concatenate([np.pad(phrase, (RATE // 4, RATE * 3 // 8)), words])
        joined.append(Clip(np.pad(samples, (0, RATE // 4)), request.text, request.name))
    return joined
