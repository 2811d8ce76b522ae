"""The real services: the robot's simulator, Ollama, Mosquitto and PulseAudio."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np

from tests.support.processes import Lines, end, free_port, is_listening, wait_for
from tests.support.product import test_models

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Server:
    """A process on a port of its own. It can be stopped, and started again on the same port."""

    def __init__(self):
        self.port = free_port()
        self.process = None

    def launch(self, *command, **environment):
        # In a group of its own: the system hangs up on an orphaned group with a frozen member.
        self.process = subprocess.Popen(
            command, env=os.environ | environment, start_new_session=True, **QUIET
        )
        wait_for(lambda: is_listening(self.port))
        return self

    def close(self):
        if self.process:
            self.process.send_signal(signal.SIGCONT)
            end(self.process)


class Simulator(Server):
    python = sys.executable
    program = ("-m", "reachy_mini.daemon.app.main", "--mockup-sim")

    @property
    def host(self):
        return f"localhost:{self.port}"

    def start(self):
        self.launch(
            *(self.python, *self.program, "--no-media"),
            *("--no-wake-up-on-start", "--no-goto-sleep-on-stop", "--dataset-update-interval", "0"),
            *("--fastapi-port", str(self.port)),
        )
        wait_for(lambda: self.get("daemon/status")["state"] == "running")
        return self

    def get(self, route):
        return httpx.get(f"http://127.0.0.1:{self.port}/api/{route}", verify=False).json()

    def push_an_antenna(self):
        """As a finger would, against the targets that the assistant sends."""
        for _ in range(40):
            pushed = {"target_antennas": [-0.6, self.state()["left"]]}
            httpx.post(f"http://{self.host}/api/move/set_target", json=pushed)
            time.sleep(0.08)

    def state(self):
        """Metres and radians, in the world frame."""
        state = self.get("state/full")
        right, left = state["antennas_position"]
        return {**state["head_pose"], "body_yaw": state["body_yaw"], "right": right, "left": left}

    @contextmanager
    def watching(self):
        """Give a list that fills with the states that the simulator goes through."""
        states, done = [], threading.Event()

        def watch():
            while not done.wait(0.02):
                states.append(self.state())

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield states
        finally:
            done.set()
            watcher.join()


class WatchedSimulator(Simulator):
    def __init__(self, folder, kind=("--mockup-sim",)):
        super().__init__()
        self._file = folder / "targets.jsonl"
        self.program = ("-P", Path(__file__).with_name("watched_daemon.py"), self._file, *kind)

    def targets(self):
        """The time of each, and its nine angles in radians."""
        rows = self._rows()
        return rows[:, 0], rows[:, 1:10]

    def bearings(self):
        """The time of each target, and where its body and head point, which no breath changes."""
        rows = self._rows()
        return rows[:, 0], rows[:, [1, 10, 11, 12]]

    def _rows(self):
        return np.array([json.loads(line) for line in self._file.read_text().split("\n")[:-1]])


def count_swings(values, low, high):
    """How many times the values rise from under `low` to over `high`."""
    swings, was_low = 0, False
    for value in values:
        if value > high and was_low:
            swings, was_low = swings + 1, False
        was_low = was_low or value < low
    return swings


class Ollama(Server):
    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        program = shutil.which("ollama") or test_models() / "ollama/bin/ollama"
        store = str(test_models() / "ollama-models")
        # With the product's own context size, a call through /v1 need not load the model again.
        settings = {"OLLAMA_MODELS": store, "OLLAMA_CONTEXT_LENGTH": "8192"}
        return self.launch(program, "serve", OLLAMA_HOST=self.url, **settings)


class Mosquitto(Server):
    def __init__(self, folder, *more_configuration):
        super().__init__()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._subscribers = []
        self._configuration = folder / f"mosquitto-{self.port}.conf"
        lines = ["user root", f"listener {self.port} 127.0.0.1", "allow_anonymous true"]
        self._configuration.write_text("\n".join([*lines, *more_configuration, ""]))

    def start(self):
        return self.launch("mosquitto", "-c", self._configuration)

    def client(self, program, topic):
        return [program, "-h", "127.0.0.1", "-p", str(self.port), "-q", "1", "-t", topic]

    def publish(self, payload, *flags, topic="reachy/reachy_mini/action"):
        payload = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        command = [*self.client("mosquitto_pub", topic), *(flags or ["-s" if payload else "-n"])]
        subprocess.run(command, input=payload, check=True, timeout=60)

    def subscribe(self, topic="reachy/reachy_mini/state", only=None):
        """Give a function that returns the topic's next message, as JSON. `only` is a trigger."""
        command = ["stdbuf", "-oL", *self.client("mosquitto_sub", topic), "-d"]
        self._subscribers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        lines = Lines(self._subscribers[-1].stdout)
        while not lines.next().startswith("Subscribed"):
            pass
        messages = (json.loads(line) for line in iter(lines.next, None) if line.startswith("{"))
        return lambda: next(each for each in messages if not only or each["trigger"] == only)

    def retained(self, topics):
        command = [*self.client("mosquitto_sub", topics), "-v", "--retained-only", "-W", "1"]
        lines = subprocess.run(command, capture_output=True, text=True, timeout=60).stdout
        return dict(line.split(" ", 1) for line in lines.splitlines())

    def close(self):
        for subscriber in self._subscribers:
            end(subscriber)
        super().close()


class McpLamp(Server):
    PROGRAM = (sys.executable, str(Path(__file__).with_name("mcp_lamp.py")))

    @property
    def config(self):
        return {"url": f"http://127.0.0.1:{self.port}/mcp"}

    def start(self):
        return self.launch(*self.PROGRAM, str(self.port))


class Minio(Server):
    """An S3-compatible server, with one bucket."""

    def __init__(self, folder):
        super().__init__()
        self._folder = folder / "s3"
        self.settings = {
            "S3_BUCKET": "clips",
            "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy-secret",
        }

    def start(self):
        (self._folder / "clips").mkdir(parents=True)
        keys = {"MINIO_ROOT_USER": "dummy", "MINIO_ROOT_PASSWORD": "dummy-secret"}
        options = (
            "--address",
            f"127.0.0.1:{self.port}",
            "--certs-dir",
            self._folder.parent / "certs",
        )
        program = test_models() / "minio/bin/minio"
        self.launch(
            program,
            "server",
            *options,
            self._folder,
            MINIO_UPDATE="off",
            MINIO_BROWSER="off",
            **keys,
        )
        ready = f"{self.settings['AWS_ENDPOINT_URL_S3']}/minio/health/cluster"
        wait_for(lambda: httpx.get(ready).is_success)
        return self


class PulseAudio:
    """A room with nothing but a microphone: what is played into it, the microphone hears."""

    def __init__(self, folder):
        self._socket = folder / "socket"
        self.settings = {"PULSE_SERVER": f"unix:{self._socket}"}
        self._environment = os.environ | self.settings
        self._environment |= {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}

    def start(self):
        self._socket.unlink(missing_ok=True)
        self.process = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"),
                *("-L", f"module-native-protocol-unix auth-anonymous=1 socket={self._socket}"),
                *("-L", "module-null-sink sink_name=room rate=48000 norewinds=1"),
                *("-L", "module-null-sink sink_name=elsewhere norewinds=1"),
            ],
            env=self._environment,
            **QUIET,
        )
        wait_for(lambda: subprocess.call(["pactl", "info"], env=self._environment, **QUIET) == 0)
        return self

    def players(self):
        return self._count("sink-inputs")

    def recorders(self):
        return self._count("source-outputs")

    def _count(self, streams):
        command = ["pactl", "list", "short", streams]
        return len(subprocess.check_output(command, env=self._environment).splitlines())

    def play(self, file):
        subprocess.run(["paplay", file], env=self._environment, check=True, timeout=120)

    def close(self):
        end(self.process)
