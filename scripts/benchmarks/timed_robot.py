"""Times a running product from outside: at the room's microphone, its speaker and its daemon."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress

import numpy as np
import psutil
import soundfile

from hey_reachy.devices.ears.dictation import WAIT_FOR_SPEECH_SECONDS
from scripts.benchmarks.clips import RATE
from tests.support.hass import HomeAssistant
from tests.support.house import AREAS, ENTITIES
from tests.support.processes import end, wait_for
from tests.support.product import Product
from tests.support.services import Ollama, PulseAudio, WatchedSimulator

AUDIBLE = 0.01
FRAME = RATE // 100
WAKE_SECONDS = 2  # after the request, by when a wake phrase has been heard or missed


class Meter:
    """Notes the monotonic time of every audible 10 ms that goes into one of PulseAudio's sinks."""

    def __init__(self, product, sink):
        form = ("--raw", "--format=float32le", f"--rate={RATE}", "--channels=1")
        command = ["parec", *form, "--latency-msec=10", "-d", f"{sink}.monitor"]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, env=product.environment())
        self.times = []
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        while len(frame := self._process.stdout.read(4 * FRAME)) == 4 * FRAME:
            if np.abs(np.frombuffer(frame, np.float32)).max() > AUDIBLE:
                self.times.append(time.monotonic())

    def close(self):
        end(self._process)


class TimedRobot:
    def __init__(self, folder, room, daemon, running, meters):
        self._folder, self._room, self._daemon, self._running = folder, room, daemon, running
        self._microphone, self._speaker = meters
        self._events = running.events
        threading.Thread(target=self._read_events, daemon=True).start()

    def measure(self, kind, clip):
        """Seconds from the end of the speech, and the wake. None where no response came."""
        self._events.clear()
        self._speaker.times.clear()
        soundfile.write(file := self._folder / "request.wav", clip.with_call, RATE)
        self._room.play(file)
        try:
            wait_for(lambda: self._seen("listening"), WAKE_SECONDS)
        except AssertionError:
            print("  It did not wake.")
            return None
        if kind != "move":
            wait_for(lambda: self._speaker.times or self._seen("wake_finished", "voice"), 200)
            self._running.type("stop")
            wait_for(lambda: self._seen("wake_finished", "text"))
        wake = wait_for(lambda: self._seen("wake_finished", "voice"), 200)
        ended = self._microphone.times[-1]
        began = self._first_moves(ended) if kind == "move" else list(self._speaker.times)
        # It tidies up after a wake. After a question, it also waits for an answer.
        time.sleep(0.4 + (WAIT_FOR_SPEECH_SECONDS + 1) * wake["reply"].endswith("?"))
        return (began[0] - ended, wake) if len(began) and began[0] > ended else None

    def idle_cost(self, seconds=20):
        process = psutil.Process(self._running.process.pid)
        time.sleep(6)
        share = process.cpu_percent(seconds)
        return f"{share:.1f}% of a core, {process.memory_info().rss / 1e6:.0f} MB"

    def _first_moves(self, ended):
        times, bearings = self._daemon.bearings()
        moving = times[1:][np.abs(np.diff(bearings, axis=0)).max(axis=1) > 1e-6]
        is_still_in_its_cue = (np.abs(moving - ended) < 0.1).any()
        return [] if is_still_in_its_cue else moving[moving > ended]

    def _seen(self, name, source=None):
        events = tuple(self._events)
        return next((e for e in events if (e["event"], e.get("source")) == (name, source)), None)

    def _read_events(self):
        with suppress(AssertionError):  # which says that the product has ended
            self._running.wait_for("its end")


@contextmanager
def timed_robot(folder, checkout, has_home):
    """With the shipped defaults, and a model server that has just started."""
    with ExitStack() as stack:
        (sounds := folder / "sounds").mkdir()
        room, daemon, ollama = (
            stack.enter_context(closing(each)).start()
            for each in (PulseAudio(sounds), WatchedSimulator(folder), Ollama())
        )
        places = {"REACHY_HOST": daemon.host, "OLLAMA_HOST": ollama.url, **room.settings}
        if has_home:
            home = stack.enter_context(closing(HomeAssistant(folder / "home"))).start()
            home.build(AREAS, ENTITIES)
            places |= home.settings
        sound = {"MIC_DEV": "pulse", "AUDIO_OUT": "pulse", "PULSE_SINK": "elsewhere"}
        product = Product(folder, PYTHONPATH=checkout / "src", **places, **sound)
        product.program = [sys.executable, "-P", "-m", "hey_reachy"]
        meters = [stack.enter_context(closing(Meter(product, s))) for s in ("room", "elsewhere")]
        running = stack.enter_context(closing(product)).start()
        yield TimedRobot(folder, room, daemon, running, meters)
