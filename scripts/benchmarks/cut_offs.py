"""How often a person is cut off, on real speech with its own pauses, beside an earlier checkout."""

import argparse
import os
import tempfile
from pathlib import Path

from hey_reachy.devices.ears.audio import in_steps
from hey_reachy.devices.ears.dictation import Heard, Paused, Resumed
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from scripts.benchmarks import clips
from scripts.benchmarks.ears import Ours, blocks_of
from scripts.benchmarks.rooms import earlier
from scripts.benchmarks.word_errors import spoken_words
from tests.support.planning import Planning
from tests.support.product import test_models

PHRASE = "computer"


def first_requests(listener, is_whole, clip):
    """Where the speech goes on after a whole request, the robot is taken to have answered that."""
    listener.reset()
    so_far = None
    for step in in_steps(blocks_of(clip.samples)):
        match listener.feed(step):
            case Paused(heard):
                so_far = heard
            case Resumed() if is_whole(so_far.text):
                return [so_far]
            case Heard() as heard:
                return [heard]
    return []


def is_cut_off(said, heard):
    """It is two or more words short, and lacks both of the last two."""
    said, heard = spoken_words(said), spoken_words(heard)
    return 0 < len(heard) <= len(said) - 2 and not {*said[-2:]} & {*heard[-3:]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with wake/, background/, transcribed/")
    parser.add_argument("baseline", type=Path, help="a checkout to compare with")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REACHY_DATA_DIR"] = folder
        listener = Ours("whisper", PHRASE).listener
        is_whole = Planning(Path(folder), test_models() / ENCODER_NAME).sentences.matches
        transcribe = listener.transcriber.words_in_recording
        orders = clips.recordings(chosen.data / "background/orders", True)[::2]
        sets = {
            "orders": [clips.Clip(c.samples, transcribe(blocks_of(c.samples))) for c in orders],
            "commands": [c for half in (0, 1) for c in clips.real_commands(chosen.data, half)],
            **{k: clips.transcribed(chosen.data, k, True) for k in ("accented", "test-other")},
        }
        calls = clips.recordings(chosen.data / "wake" / PHRASE, True)[:8]
        for kind, spoken in sets.items():
            called = clips.after_calls(spoken, calls)
            now = [first_requests(listener, is_whole, clip) for clip in called]
            before = earlier(chosen.baseline)(PHRASE, called)
            both = [each for each in zip(spoken, now, before, strict=True) if all(each)]
            cut = [sum(is_cut_off(e[0].text, e[n][0].text) for e in both) for n in (1, 2)]
            print(f"cut off, of {len(both)} {kind}: now {cut[0]}, before {cut[1]}", flush=True)


if __name__ == "__main__":
    main()
