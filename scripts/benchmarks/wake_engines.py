"""Our two stages beside openWakeWord and microWakeWord, on the one phrase that all three have."""

import argparse
import time
from pathlib import Path

import numpy as np
import openwakeword
from pymicro_wakeword import MicroWakeWord, MicroWakeWordFeatures, Model

from scripts.benchmarks import acoustics, clips
from scripts.benchmarks.ears import Ours, blocks_of
from tests.support.product import test_models


def pcm(clip):
    return (np.clip(np.pad(clip.samples, clips.RATE), -1, 1) * 32767).astype(np.int16)


def engines():
    listener = Ours("whisper", "hey jarvis").listener
    opened = openwakeword.Model([openwakeword.models["hey_jarvis"]["model_path"]])
    micro, features = MicroWakeWord.from_builtin(Model.HEY_JARVIS), MicroWakeWordFeatures()

    def ours(clip):
        listener.reset()
        return any(map(listener.feed, blocks_of(clip.samples)))

    def open_wake_word(clip):
        opened.reset()
        return max(max(scores.values()) for scores in opened.predict_clip(pcm(clip))) > 0.5

    def micro_wake_word(clip):
        micro.reset()
        features.reset()
        return any(map(micro.process_streaming, features.process_streaming(pcm(clip).tobytes())))

    return ours, open_wake_word, micro_wake_word


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with background/")
    data = parser.parse_args().data
    calls = clips.Speakers(test_models(), True).saying(["Hey Jarvis!"] * 12 + ["Hey Jarvis?"] * 12)
    rooms = acoustics.Rooms(data, True, [])
    sets = {each: rooms.heard(calls, each) for each in acoustics.CONDITIONS[:3]}
    sets["other speech"] = clips.recordings(data / "background/read", True)[:25]
    for wakes in engines():
        for name, spoken in sets.items():
            began, found = time.process_time(), sum(map(wakes, spoken))
            cost = (time.process_time() - began) * clips.RATE / sum(len(c.samples) for c in spoken)
            print(f"{wakes.__name__}, {name}: {found} of {len(spoken)}, {cost:.1%} of a core")


if __name__ == "__main__":
    main()
