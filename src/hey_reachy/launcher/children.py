"""The services that we started, and start again if they die. Nothing else is ever signalled."""

import logging
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil

from hey_reachy.core.errors import Unavailable, carrying_on
from hey_reachy.core.running import instance_key
from hey_reachy.core.settings import Settings
from hey_reachy.launcher.processes import wait_until

log = logging.getLogger(__name__)

START_SECONDS = 45.0  # Ollama has its port at once, but may look for GPUs for 30 s
MARK = "HEY_REACHY_CHILD"  # in a child's environment, so that a later start can find it
STOP_SECONDS = 10.0  # a real robot takes five to go to sleep
CHECK_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 300.0
SILENT_PROBES = 3
MOST_LOG_BYTES = 5_000_000


@dataclass
class Child:
    name: str
    command: Sequence[str]
    answers: Callable[[], object] = lambda: True
    env: Mapping[str, str] = field(default_factory=dict)
    is_well: Callable[[], object] = lambda: True
    """For one that can answer, and yet have failed."""
    better_command: Callable[[Sequence[str]], Sequence[str] | None] = lambda _: None
    """Asked every second, with the present one. With an answer, the process is replaced."""
    on_replaced: Callable[[], None] = lambda: None
    process: psutil.Process | None = None
    """Given for one that a killed assistant left running."""
    log_file: Path = Path(os.devnull)
    started_at: float = field(default_factory=time.monotonic)
    pause_seconds: float = 0.0
    """The least time between two starts. Not tenacity's, whose waits would hold the others up."""

    @property
    def is_running(self) -> bool:
        if not (process := self.process):
            return False
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    def start(self) -> None:
        self.started_at = time.monotonic()
        with ExitStack() as stack:
            output = None
            with suppress(OSError):  # with a full or read-only disk, it runs without a log
                self.log_file.parent.mkdir(parents=True, exist_ok=True)
                output = stack.enter_context(self.log_file.open("ab"))
            try:
                self.process = psutil.Popen(
                    self.command,
                    stdin=subprocess.DEVNULL,
                    stdout=output or subprocess.DEVNULL,
                    stderr=subprocess.STDOUT,
                    env={**os.environ, **self.env},
                    # Ctrl-C then reaches only us, and we stop the children in order.
                    start_new_session=True,
                )
            except OSError as error:
                raise Unavailable(f"Cannot start the {self.name}: {error}.") from error

    def wait_until_ready(self) -> None:
        left = self.started_at + START_SECONDS - time.monotonic()
        if not (wait_until(lambda: not self.is_running or self.answers(), left) and self.answers()):
            raise Unavailable(f"The {self.name} did not start. See {self.log_file}.")

    def signal(self, number: int) -> None:
        """With the processes that it started, such as Ollama's runners."""
        if self.process:
            with suppress(ProcessLookupError, PermissionError):  # they have all ended
                os.killpg(self.process.pid, number)

    def end(self, seconds: float) -> None:
        """Give it so long to end by itself, and then kill it."""
        wait_until(lambda: not self.is_running, seconds)
        self.signal(signal.SIGKILL)
        if self.process:
            with suppress(psutil.TimeoutExpired):  # stuck in a driver, or not ours to reap
                self.process.wait(STOP_SECONDS if isinstance(self.process, psutil.Popen) else 1)
        self.process = None

    def trim_log(self) -> None:
        with suppress(OSError):  # it has none
            if self.log_file.stat().st_size > MOST_LOG_BYTES:
                os.truncate(self.log_file, 0)


class Children:
    def __init__(self, settings: Settings, *, may_adopt: bool = False) -> None:
        """Only the one assistant that has claimed the robot may adopt."""
        self._log_folder = settings.reachy_data_dir / "logs"
        self._key = instance_key(settings)
        self._may_adopt = may_adopt
        self._started: list[Child] = []
        self._changing = threading.Lock()
        self._closing = threading.Event()
        self._is_suspicious = False

    def start(self, child: Child) -> Child:
        child.env = {**child.env, MARK: f"{self._key} {child.name} {os.getpid()}"}
        child.log_file = self._log_folder / f"{child.name.replace(' ', '-').lower()}.log"
        if not child.process:
            child.start()
        self._started = [*(each for each in self._started if each.name != child.name), child]
        return child

    def orphan(self, name: str, answers: Callable[[], object] = lambda: True) -> Child | None:
        """The one of this name from before a restart or a kill. `start` adopts it."""
        if own := next((e for e in self._started if e.name == name and e.is_running), None):
            return replace(own, answers=answers, started_at=time.monotonic())
        for process in psutil.process_iter() if self._may_adopt else ():
            with suppress(psutil.Error, OSError):  # it has ended, or is another user's
                if process.uids().real != os.getuid() or os.getpgid(process.pid) != process.pid:
                    continue
                what, _, starter = (env := process.environ()).get(MARK, "").rpartition(" ")
                if what == f"{self._key} {name}" and starter != str(process.ppid()):
                    log.info("The %s was left running, and is looked after again.", name)
                    return Child(name, process.cmdline(), answers, env, process=process)
        return None

    def restart(self, child: Child, command: Sequence[str]) -> None:
        with self._changing:
            if not self._closing.is_set():
                child.signal(signal.SIGTERM)
                child.end(STOP_SECONDS)
                child.command = command
                child.start()

    def suspect(self) -> None:
        """Have them probed once. An idle assistant sends them nothing."""
        self._is_suspicious = True

    def close(self) -> None:
        with self._changing:
            self._closing.set()
        running = [child for child in self._started if child.is_running]
        for child in running:
            child.signal(signal.SIGTERM)
        deadline = time.monotonic() + STOP_SECONDS
        for child in running:
            child.end(deadline - time.monotonic())

    def look_after(self) -> float:
        """Returns the seconds until it is due again."""
        should_probe, self._is_suspicious = self._is_suspicious, False
        for child in self._started:
            child.trim_log()
            if command := child.better_command(child.command):
                with carrying_on():
                    self.restart(child, command)
                    child.wait_until_ready()
                    child.on_replaced()
            elif not child.is_running:
                self._revive(child, "has ended")
            elif should_probe and self._is_frozen(child):
                self._revive(child, "does not answer")
        return CHECK_SECONDS

    def _is_frozen(self, child: Child) -> bool:
        """One that is still starting does not answer either."""
        while not any(child.answers() and child.is_well() for _ in range(SILENT_PROBES)):
            if time.monotonic() > child.started_at + START_SECONDS:
                return True
            if not child.is_running or self._closing.wait(CHECK_SECONDS):
                break
        return False

    def _revive(self, child: Child, fault: str) -> None:
        with self._changing:
            lasted = time.monotonic() - child.started_at
            if child.process:
                child.end(0)
                if lasted > LONGEST_PAUSE_SECONDS:
                    child.pause_seconds = 0.0
                if child.pause_seconds < LONGEST_PAUSE_SECONDS:
                    message = "The %s %s, and is started again. See %s."
                    log.warning(message, child.name, fault, child.log_file)
            if self._closing.is_set() or lasted < child.pause_seconds:
                return
            child.pause_seconds = min(2 * child.pause_seconds + 2, LONGEST_PAUSE_SECONDS)
            with carrying_on():
                child.start()
