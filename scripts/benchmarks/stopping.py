"""How soon sound and motion halt once the listener has heard "stop"."""

import os
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import patch

import numpy as np

from hey_reachy.cli.running import started
from hey_reachy.devices.ears.audio import RATE
from hey_reachy.devices.ears.feature import the_voice_trigger
from hey_reachy.devices.ears.recordings import at_real_pace
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.devices.voice.speakers import DeviceSpeaker
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.request import Request, Say, Task
from hey_reachy.skills.plan import Call
from hey_reachy.wiring.mode import Mode
from scripts.benchmarks.ears import blocks_of, installed
from tests.support.recordings import speech
from tests.support.scripted_model import MODEL, ScriptedModel
from tests.support.services import PulseAudio, Simulator

ROUNDS = 10


def noting_return(stack, owner, method):
    """A list of the times at which the method returns."""
    times, real = [], getattr(owner, method)

    def noted(*arguments):
        real(*arguments)
        times.append(time.monotonic())

    stack.enter_context(patch.object(owner, method, noted))
    return times


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ |= stack.enter_context(closing(PulseAudio(folder))).start().settings
        settings, assets = installed(
            reachy_host=stack.enter_context(closing(Simulator())).start().host,
            ollama_host=stack.enter_context(closing(ScriptedModel())).url,
            ollama_model=MODEL,
            reachy_data_dir=folder,
            reachy_camera="none",
            audio_out="pulse",
        )
        heard = noting_return(stack, Queue, "stop_everything")
        last = {
            "sound": noting_return(stack, DeviceSpeaker, "_play"),
            "motion": noting_return(stack, Robot, "send"),
        }
        running = stack.enter_context(started(settings, assets, Mode(on_recordings=True)))
        running.whole.announce_ready()
        word = speech(1.5, "Stop!")
        word_end = np.flatnonzero(np.abs(word) > 0.02)[-1] / RATE
        slow_turn = Call("spin_body", {"degrees": 160, "duration": 10})
        actions = {"sound": Say("and on we go " * 20), "motion": Task("Turn.", steps=(slow_turn,))}
        for kind, action in actions.items():
            hearing, halting = [], []
            for _ in range(ROUNDS):
                the_queue(running).submit(Request("text", kind, action))
                began = time.monotonic()
                the_voice_trigger(running).run(at_real_pace(blocks_of(word)))
                hearing.append(heard[-1] - began - word_end)
                halting.append(max(0, last[kind][-1] - heard[-1]))
            print(
                f"{kind}: heard {np.median(hearing):.2f} s after the word, and halted "
                f"at most {max(halting) * 1000:.0f} ms later"
            )


if __name__ == "__main__":
    main()
