"""10,000 mixed wakes and 24 hours of sound through one assistant, far faster than real time.

The assistant runs in this process, so that its listener can be fed without a sound card.
"""

import argparse
import itertools
import json
import os
import queue
import shutil
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import mean, median

import numpy as np
import psutil

from hey_reachy.abilities.sensors.files.demo import load_demo
from hey_reachy.abilities.sensors.settings import LakeSettings
from hey_reachy.cli.running import started, submit_typed
from hey_reachy.core.events import WakeFinished
from hey_reachy.core.heap import use_one_heap
from hey_reachy.core.running import claim_robot
from hey_reachy.core.settings import SourceSettings
from hey_reachy.devices.ears.audio import BLOCK_SAMPLES, BLOCK_SECONDS
from hey_reachy.devices.ears.feature import the_voice_trigger
from hey_reachy.devices.ears.recordings import read_blocks
from hey_reachy.launcher.assets import Assets, Consent
from hey_reachy.links.mqtt.broker import Broker
from hey_reachy.links.mqtt.settings import MqttSettings
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.settings import load_settings
from hey_reachy.wiring.mode import Mode
from tests.support.product import CHECKOUT, Product
from tests.support.recordings import hiss, record
from tests.support.scripted_model import MODEL, ScriptedModel, calls, says
from tests.support.services import McpLamp, Mosquitto, Simulator

ROUNDS, WARM_UP_ROUNDS = 100, 10
ROUND_SECONDS, SPEECH_SECONDS = 864, 72  # of sound: 24 hours in all, and 2 of them speech
SILENT = says("...")  # Piper would take an hour over 10,000 replies
# One round: how often, the request, and the scripted model's turns. The hundredth is spoken.
MIX = (
    (50, "Tell me something.", [SILENT]),
    (20, {"door": "open"}, [SILENT]),
    (10, "Roll a die.", [calls("roll_die"), SILENT]),
    (10, "Switch the lamp on.", [calls("desk__switch_lamp"), SILENT]),
    (2, "Surprise me.", [calls("list_iot_tables"), SILENT]),
    (1, "Surprise me.", [says("crash", status=500)]),
    (1, "Nod once.", []),
    (1, "How warm is the kitchen?", []),
    (1, "Remember that I like jazz.", []),
    (1, "Forget that I like jazz.", []),
    (1, "Set a timer for an hour.", []),
    (1, "Cancel the timer.", []),
)


def blocks(files, seconds):
    sound = itertools.chain.from_iterable(map(read_blocks, files))
    return itertools.islice(sound, round(seconds / BLOCK_SECONDS))


def soak(assistant, wakes, model, sender, settings, background, call):
    room = hiss(60, 0.002).reshape(-1, BLOCK_SAMPLES)
    process, outcomes, rounds = psutil.Process(), Counter(), []
    for number in range(ROUNDS):
        times = []
        for count, request, turns in MIX:
            for _ in range(count):
                model.script(*turns)
                if isinstance(request, str):
                    submit_typed(assistant, [request])
                else:
                    sender.publish(settings.action_topic, json.dumps(request).encode())
                wake = wakes.get(timeout=200)
                times.append(wake.wall_ms)
                outcomes[f"{wake.source} {wake.outcome}"] += 1
        quiet = round((ROUND_SECONDS - SPEECH_SECONDS) / BLOCK_SECONDS)
        sound = (blocks(background, SPEECH_SECONDS), itertools.islice(itertools.cycle(room), quiet))
        the_voice_trigger(assistant).run(itertools.chain(*sound, read_blocks(call)))
        the_queue(assistant).wait_until_idle()
        time.sleep(0.3)
        while not wakes.empty():
            wake = wakes.get()
            outcomes[f"{wake.source} {wake.outcome}"] += 1
        # The scripted server shares this process, so its records would count as the assistant's.
        for records in (model.requests, model.chats, model.primings):
            records.clear()
        state = (process.memory_info().rss / 1e6, process.num_threads(), process.num_fds())
        rounds.append((*state, median(times), mean(times), yardstick_ms()))
        if number % 10 == 9:
            print(
                f"{100 * len(rounds)} wakes:",
                *np.round(np.median(rounds[-10:], axis=0), 1),
                flush=True,
            )
    print(dict(outcomes))
    print(f"growth after warm-up: {rounds[-1][0] - rounds[WARM_UP_ROUNDS - 1][0]:.1f} MB")


def yardstick_ms():
    """Fixed work, which shows how much of a change in time is the machine's."""
    began = time.perf_counter()
    sum(number * number for number in range(500_000))
    return 1000 * (time.perf_counter() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with background/")
    background = itertools.cycle(sorted(parser.parse_args().data.glob("background/*/*.ogg")))
    use_one_heap()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model = stack.enter_context(closing(ScriptedModel()))
        robot, broker, lamp = (
            stack.enter_context(closing(server)).start()
            for server in (Simulator(), Mosquitto(folder), McpLamp())
        )
        product = Product(folder, OLLAMA_HOST=model.url, OLLAMA_MODEL=MODEL, MQTT_URL=broker.url)
        product.write("mcp.json", json.dumps({"mcpServers": {"desk": lamp.config}}))
        shutil.copy(CHECKOUT / "tools/_roll_die.py", product.write("tools/roll_die.py", ""))
        os.environ |= product.environment(REACHY_HOST=robot.host, AUDIO_OUT=folder / "replies")
        settings, wakes = load_settings(), queue.Queue()
        load_demo(settings[LakeSettings])
        assets = Assets(settings[SourceSettings], Consent(), folder)
        outputs = [lambda event: isinstance(event, WakeFinished) and wakes.put(event)]
        mode = Mode(stack.enter_context(claim_robot(assets.settings)), on_recordings=True)
        assistant = stack.enter_context(started(settings, assets, mode, outputs))
        assistant.whole.announce_ready()
        sender = stack.enter_context(closing(Broker(settings[MqttSettings], "sender")))
        sender.connect()
        call = record(folder / "call.wav", "Hey Reechy.", 0.8, "What time is it?", 1.5)
        print(
            "Medians of each thousand: MB, threads, descriptors, median ms, mean ms, yardstick ms"
        )
        soak(assistant, wakes, model, sender, settings[MqttSettings], background, call)
        stored = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        print(f"on disk: {stored / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
