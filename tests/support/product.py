"""The product as a user runs it: a process, with its own folder and settings."""

import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import textwrap
from contextlib import suppress
from pathlib import Path

from hey_reachy.devices.ears.setup import ADAPTATIONS
from hey_reachy.settings import KINDS
from tests.support.processes import WAIT_SECONDS, Lines, end

CHECKOUT = Path(__file__).parents[2]
WHISPER_FOLDERS = ("whisper-base.en-ct2", f"{ADAPTATIONS['base.en']}-ct2")


def test_models():
    assert "REACHY_TEST_MODELS" in os.environ, "Run scripts/test.sh, which fetches the models."
    return Path(os.environ["REACHY_TEST_MODELS"])


test_models.__test__ = False


def setting_names():
    kinds = KINDS
    return {name.upper() for kind in kinds for name in kind.model_fields} | {"NEMOTRON_MODEL"}


class Product:
    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        # With the script in it, the folder is a checkout, and the developer's own stays out.
        self.program = [sys.executable, shutil.copy(CHECKOUT / "reachy_assistant.py", self.folder)]
        self.settings = {
            "REACHY_DATA_DIR": self.folder / "data",
            "REACHY_MODELS_DIR": test_models(),
            "OLLAMA_MODELS": test_models() / "ollama-models",
            "MODEL_SOURCE": "none",
            "MIC_DEV": "none",
            "AUDIO_OUT": "none",
            "REACHY_CAMERA": "none",
            **settings,
        }
        self._started = []

    def environment(self, **settings):
        """None leaves a setting unset. The developer's own settings stay out."""
        ours = setting_names()
        inherited = {name: value for name, value in os.environ.items() if name not in ours}
        chosen = (self.settings | settings).items()
        return inherited | {name: str(value) for name, value in chosen if value is not None}

    def command(self, *arguments, typed="", seconds=2 * WAIT_SECONDS, **settings):
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            input=typed,
            env=self.environment(**settings),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=seconds,
        )

    def wakes(self, *requests, flags=(), **settings):
        done = self.command("ask", "--json", *flags, typed="\n".join(requests), **settings)
        assert len(wakes_of(done)) == len(requests), done.stderr
        self.log = done.stderr
        return wakes_of(done)

    def write(self, name, text):
        (file := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text).lstrip())
        return file

    def stored(self, name):
        return json.loads((self.folder / "data" / name).read_text())

    def start(self, *arguments, **settings):
        """`run --json`, once it is ready."""
        log = self.folder / f"stderr-{len(self._started)}.log"
        with log.open("w") as stderr:
            process = subprocess.Popen(
                [*self.program, "run", "--json", *map(str, arguments)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=self.environment(**settings),
                cwd=self.folder,
                text=True,
            )
        self._started.append(process)
        running = Running(process, log)
        running.wait_for("ready")
        return running

    def close(self):
        for process in self._started:
            end(process)
            process.stdin.close()


class Running:
    def __init__(self, process, log):
        self.process = process
        self.events = []
        self._log = log
        self._lines = Lines(process.stdout)

    @property
    def log(self):
        return self._log.read_text()

    @property
    def problems(self):
        return [line for line in self.log.splitlines() if line.startswith(("Warning:", "Error:"))]

    def wait_for(self, name):
        with suppress(queue.Empty):
            while line := self._lines.next():
                self.events.append(json.loads(line))
                if self.events[-1]["event"] == name:
                    return self.events[-1]
        raise AssertionError(f"No {name} event came. Status {self.process.poll()}:\n{self.log}")

    def next_wake(self):
        return self.wait_for("wake_finished")

    def type(self, request):
        print(request, file=self.process.stdin, flush=True)

    def ask(self, request):
        self.type(request)
        return self.next_wake()

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(WAIT_SECONDS)


def wakes_of(finished):
    """The closing events of a command that ran with --json."""
    events = map(json.loads, finished.stdout.splitlines())
    return [event for event in events if event["event"] == "wake_finished"]


def tools_of(wake):
    return [tool["name"] for tool in wake["tools"]]


def offered_in(chat):
    return [tool["function"]["name"] for tool in chat.get("tools") or ()]
