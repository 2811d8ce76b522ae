"""Our listener beside the reference rule: free Vosk decoding, and Vosk's own transcript."""

import argparse
import json
import re
import time
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import vosk

from hey_reachy.core.settings import SourceSettings
from hey_reachy.devices.ears.audio import RATE, STEP_SECONDS, in_steps, to_blocks
from hey_reachy.devices.ears.dictation import Heard
from hey_reachy.devices.ears.listener import EVIDENCE_RANGE, build_listener, calls_in
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.setup import VOSK_NAME
from hey_reachy.launcher.assets import Assets, Consent
from hey_reachy.settings import load_settings
from scripts.benchmarks import clips
from scripts.benchmarks.word_errors import word_error_rate
from tests.support.product import CHECKOUT, test_models

PHRASES = ("hey reachy", "computer", "smart mirror")
SENSITIVITIES = (0.1, 0.3, 0.5, 0.7, 0.9)
SECTIONS = ("words", "delay", "wakes", "background")


def blocks_of(samples):
    return list(to_blocks([np.pad(samples, (0, 2 * RATE))[:, None].astype(np.float32)], RATE))


def installed(**given):
    settings = load_settings(reachy_models_dir=test_models(), **given)
    return settings, Assets(settings[SourceSettings], Consent(), CHECKOUT)


class Ours:
    """The product's listener. It also notes the evidence for each candidate."""

    def __init__(self, transcriber, phrase="hey reachy"):
        settings, assets = installed(wake_phrase=phrase, transcriber=transcriber)
        self.listener = build_listener(assets, settings[EarSettings])
        weigh, self.evidence = self.listener.judge.evidence, []

        def noting(candidate):
            self.evidence.append(weigh(candidate))
            return self.evidence[-1]

        self.listener.judge = SimpleNamespace(evidence=noting)

    def requests(self, clip):
        return [heard.text for _, heard in calls_in(blocks_of(clip.samples), self.listener)]

    def wakes_by_sensitivity(self, clip):
        self.evidence.clear()
        self.listener.reset()
        for block in blocks_of(clip.samples):
            if self.listener.feed(block):
                self.listener.reset()  # the request is of no interest here
        needed = (0.5 - np.array(SENSITIVITIES)) * EVIDENCE_RANGE
        return (np.array(self.evidence)[:, None] > needed).sum(axis=0)


class Reference:
    def __init__(self):
        vosk.SetLogLevel(-2)
        # One recogniser throughout, as in a running assistant. A new one starts slowly.
        self._recogniser = vosk.KaldiRecognizer(vosk.Model(str(test_models() / VOSK_NAME)), RATE)

    def feed(self, block):
        pcm = (np.clip(block, -1, 1) * 32767).astype(np.int16).tobytes()
        ended = self._recogniser.AcceptWaveform(pcm)
        return json.loads(self._recogniser.Result())["text"] if ended else ""

    def utterances(self, clip):
        texts = [*map(self.feed, blocks_of(clip.samples))]
        return [text for text in [*texts, self.flush()] if text]

    def flush(self):
        return json.loads(self._recogniser.FinalResult())["text"]

    @staticmethod
    def wakes(utterances, phrase):
        rule = "reach|richie" if phrase == "hey reachy" else rf"\b{phrase}\b"
        return sum(bool(re.search(rule, text)) for text in utterances)


def delay(feed, clip):
    """Seconds from the last loud sample to the last transcript, as if the sound came live."""
    speech_end = np.flatnonzero(np.abs(clip.samples) > 0.02)[-1] / RATE
    clock, transcript_at = 0.0, np.nan
    for number, block in enumerate(in_steps(blocks_of(clip.samples)), start=1):
        began = time.perf_counter()
        transcript = feed(block)
        clock = max(clock, number * STEP_SECONDS) + time.perf_counter() - began
        transcript_at = clock if transcript else transcript_at
    return transcript_at - speech_end


def share_of_a_core(work, recordings):
    began = time.process_time()
    results = [work(clip) for clip in recordings]
    seconds = sum(len(clip.samples) for clip in recordings) / RATE  # without the added silence
    return results, f"{(time.process_time() - began) / seconds:.2%} of a core"


class Benchmark:
    def __init__(self, data, held_out, transcribers, with_reference):
        self._data, self._held_out, self._transcribers = data, held_out, transcribers
        self._reference = Reference() if with_reference else None
        self._speakers = clips.Speakers(test_models(), held_out)

    @cached_property
    def _calls(self):
        return self._speakers.calls()

    def words(self):
        for kind in ("test-other", "accented"):
            spoken = clips.transcribed(self._data, kind, self._held_out)
            for name in self._transcribers:
                transcribe = Ours(name).listener.transcriber.words_in_recording
                self._errors(kind, name, spoken, lambda c, t=transcribe: t(blocks_of(c.samples)))
            if reference := self._reference:
                self._errors(kind, "reference", spoken, lambda c: " ".join(reference.utterances(c)))
        for name in self._transcribers:
            ours = Ours(name)
            self._errors("requests", name, self._calls, lambda c, o=ours: " ".join(o.requests(c)))
        if reference:
            self._errors("requests", "reference", self._calls, self._reference_request)

    def _reference_request(self, clip):
        """It is given the benefit of the doubt: whatever it made of the phrase is taken away."""
        text = " ".join(self._reference.utterances(clip))
        return re.sub(r"^.*?\b(?:ricci|ri?t?chie|reach\w*(?: (?:he|you|it|the|a))?)\b", "", text)

    def _errors(self, kind, name, spoken, transcribe):
        rate = word_error_rate([(clip.text, transcribe(clip)) for clip in spoken])
        print(f"word errors, {len(spoken)} {kind}: {name} {rate:.1%}", flush=True)

    def delay(self):
        feeds = {"reference": self._reference.feed} if self._reference else {}
        for name in self._transcribers:
            listener = Ours(name).listener
            feeds[name] = lambda block, feed=listener.feed: isinstance(feed(block), Heard)
        for name, feed in feeds.items():
            delays = [delay(feed, clip) for clip in self._calls[::3]]
            median, slow = np.nanpercentile(delays, [50, 90])
            print(f"end of speech to transcript: {name} {median:.2f} s, 90% in {slow:.2f} s")

    def wakes(self):
        talkers = clips.recordings(self._data / "background/read", self._held_out)
        for phrase in PHRASES:
            folder = self._data / "wake" / phrase.replace(" ", "_")
            clean = clips.recordings(folder, self._held_out) if folder.exists() else self._calls
            sets = {"clean": clean, "noisy": clips.with_noise(clean, talkers)}
            if not folder.exists():
                sets["near misses"] = self._speakers.near_misses()
            for kind, spoken in sets.items():
                label = f"{phrase}, {len(spoken)} {kind}:"
                for name in self._transcribers:
                    woke = np.array([*map(Ours(name, phrase).wakes_by_sensitivity, spoken)]) > 0
                    print(label, name, *(f"{share:.1%}" for share in woke.mean(axis=0)), flush=True)
                if reference := self._reference:
                    woke = [reference.wakes(reference.utterances(c), phrase) > 0 for c in spoken]
                    print(label, f"reference {np.mean(woke):.1%}", flush=True)

    def background(self):
        halves = (False, True) if self._held_out else (False,)
        talk = [
            clip
            for kind in ("read", "orders")
            for half in halves
            for clip in clips.recordings(self._data / "background" / kind, half)
        ]
        hum = clips.noise("fan", 300 * RATE, np.random.default_rng(0), [])
        quiet = [clips.Clip(0.001 * hum)]
        hours = sum(len(clip.samples) for clip in talk) / RATE / 3600
        for name in self._transcribers:
            print(f"quiet room: {name}", share_of_a_core(Ours(name).requests, quiet)[1])
            for phrase in PHRASES:
                wakes, cost = share_of_a_core(Ours(name, phrase).wakes_by_sensitivity, talk)
                print(
                    f"false wakes in {hours:.2f} h, {phrase}: {name}", sum(wakes), cost, flush=True
                )
        if reference := self._reference:
            print("quiet room: reference", share_of_a_core(reference.utterances, quiet)[1])
            heard, cost = share_of_a_core(reference.utterances, talk)
            for phrase in PHRASES:
                wakes = sum(reference.wakes(utterances, phrase) for utterances in heard)
                print(f"false wakes in {hours:.2f} h, {phrase}: reference", wakes, cost)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with wake/, background/, transcribed/")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--transcribers", nargs="*", default=("whisper", "vosk"))
    parser.add_argument("--tuning", action="store_true", help="use the half that is not held out")
    parser.add_argument("--no-reference", action="store_true")
    chosen = parser.parse_args()
    print("Our wakes are given for each sensitivity:", *SENSITIVITIES)
    benchmark = Benchmark(
        chosen.data, not chosen.tuning, chosen.transcribers, not chosen.no_reference
    )
    for section in chosen.only:
        getattr(benchmark, section)()


if __name__ == "__main__":
    main()
