"""Times the cue, a plain command and speech under the CPU limit that stands in for a CM4."""

import argparse
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import numpy as np

from hey_reachy.core.settings import SourceSettings
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.setup import VOSK_NAME, fetch_adapted_model
from hey_reachy.launcher.assets import SLOW_MARK, Assets, Consent
from scripts.benchmarks.timed_robot import Meter
from tests.support.cpu_limit import CM4_SHARE, limited
from tests.support.product import Product, test_models
from tests.support.recordings import record
from tests.support.scripted_model import MODEL, ScriptedModel, says
from tests.support.services import PulseAudio, Simulator

COMMANDS = ("Nod twice.", "Look left.", "Shake your head.", "Wiggle your antennas.", "Look right.")
ANSWER = "The air scatters blue light most. It comes from the whole sky. At dusk red is left."


def models_for(size, folder):
    """As set-up leaves them."""
    chosen = EarSettings(whisper_model=size)
    assets = Assets(SourceSettings(reachy_models_dir=test_models()), Consent(True), None)
    made = fetch_adapted_model(assets, chosen).name
    names = (made, "whisper-base.en-ct2", VOSK_NAME, "all-MiniLM-L6-v2")
    folder.mkdir()
    for each in (*(test_models() / name for name in names), *test_models().glob("*ljspeech*")):
        (folder / each.name).symlink_to(each)
    if size == "tiny.en":
        (folder / SLOW_MARK).touch()
    return folder


def measure(size, share, folder):
    with ExitStack() as stack:
        (folder / "sounds").mkdir()
        room, daemon = (
            stack.enter_context(closing(e)).start()
            for e in (PulseAudio(folder / "sounds"), Simulator())
        )
        model = stack.enter_context(closing(ScriptedModel()))
        places = {"REACHY_HOST": daemon.host, "OLLAMA_HOST": model.url, "OLLAMA_MODEL": MODEL}
        places |= {"MIC_DEV": "pulse", "AUDIO_OUT": "pulse", "PULSE_SINK": "elsewhere"}
        product = Product(
            folder, REACHY_MODELS_DIR=models_for(size, folder / "models"), **places, **room.settings
        )
        heard, said = (
            stack.enter_context(closing(Meter(product, e))) for e in ("room", "elsewhere")
        )
        running = stack.enter_context(closing(product)).start()
        stack.enter_context(limited(running.process.pid, share))
        cues, moves = [], []
        for command in COMMANDS:
            room.play(record(folder / "call.wav", 0.5, "Hey Reechy."))
            running.wait_for("listening")
            cues.append(time.monotonic() - heard.times[-1])
            room.play(record(folder / "command.wav", command))
            moves.append(running.next_wake()["first_action_ms"])
            time.sleep(1)
        model.script(says(ANSWER))
        said.times.clear()
        running.ask("Why is the sky blue?")
        print(f"{size}: the longest silence in speech is {np.diff(said.times).max():.2f} s")
        print(
            f"{size}: cue {median(cues):.2f} s, at most {max(cues):.2f}; first moves {moves} ms",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=CM4_SHARE, help="of one core")
    parser.add_argument("--sizes", nargs="+", default=["tiny.en", "base.en"])
    chosen = parser.parse_args()
    for size in chosen.sizes:
        with tempfile.TemporaryDirectory() as folder:
            measure(size, chosen.share, Path(folder))


if __name__ == "__main__":
    main()
