"""As a service: one assistant for a robot, systemd, metrics, traces and stopping."""

import os
import re
import select
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import psutil
import pytest

from hey_reachy.core.running import Running
from hey_reachy.core.settings import Settings
from tests.support.processes import WAIT_SECONDS, free_port, wait_for
from tests.support.product import tools_of
from tests.support.scripted_model import says

WITH_A_PLUG = """
    import os, sys
    from serial.tools import list_ports
    from serial.tools.list_ports_common import ListPortInfo

    port = ListPortInfo("/dev/null")
    port.hwid = "USB VID:PID=1A86:55D3"
    list_ports.comports = lambda: [port] * os.path.exists("plugged in")
    if "reachy_mini.daemon.app.main" in sys.orig_argv:
        sys.argv += ["--mockup-sim", "--no-goto-sleep-on-stop"]
"""


@pytest.fixture
def systemd():
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listening:
        listening.bind(f"\0hey-reachy-test-{os.getpid()}")
        listening.settimeout(60)
        yield listening


def test_a_second_run_is_refused_and_ask_hands_over(product, model):
    running = product.start()

    second = product.command("run")
    nodded, _ = product.wakes("nod once", "Who are you?", flags=["--profile", "butler"])

    assert (second.returncode, "already runs" in second.stderr) == (1, True)
    assert (tools_of(nodded), running.next_wake()) == (["nod"], nodded)
    assert "butler" in model.chats[0]["messages"][0]["content"]
    model.script(says("crash", status=500))
    assert product.command("ask", "Why?").returncode == 1
    assert "butler" not in model.chats[1]["messages"][0]["content"]
    running.process.kill()
    running.process.wait()
    assert product.start().ask("nod once")["outcome"] == "answered"


def test_the_unit_is_valid(product, tmp_path):
    done = product.command("service", "install", "--folder", "my units", "--", "--ui")

    unit = Path(done.stdout.strip())
    verify = ["systemd-analyze", "verify", "--man=no", unit]
    checked = subprocess.run(verify, capture_output=True, text=True, timeout=120)
    assert (checked.returncode, unit.name in checked.stderr) == (0, False), checked.stderr
    assert re.search(r'ExecStart=.* "run" "--ui"\n', unit.read_text())


def test_systemd_is_told_and_sigterm_puts_the_robot_to_sleep(product, model, simulator, systemd):
    address = f"@{systemd.getsockname()[1:].decode()}"
    running = product.start(NOTIFY_SOCKET=address, WATCHDOG_USEC=3_000_000)
    assert [systemd.recv(99) for _ in range(2)] == [b"READY=1", b"WATCHDOG=1"]
    running.ask("nod once")
    model.script(says("", ending="stall"))
    running.type("Think hard.")
    assert model.stalled.wait(60)

    running.process.terminate()

    assert running.next_wake()["outcome"] == "interrupted"
    assert running.process.wait(60) == 0
    assert (simulator.state()["z"] < -0.04, simulator.get("motors/status")["mode"]) == (
        True,
        "disabled",
    )
    [day] = product.stored("stats.v1.json")["days"].values()
    assert day["outcomes"] == {"answered": 1, "interrupted": 1}


def test_metrics_and_traces(product):
    traces = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            traces.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        port, endpoint = free_port(), f"http://127.0.0.1:{collector.server_port}"
        running = product.start(METRICS_PORT=port, OTEL_EXPORTER_OTLP_ENDPOINT=endpoint)

        running.ask("list my timers")

        counted = 'reachy_wakes_total{outcome="answered",source="text"} 1.0'
        wait_for(lambda: counted in httpx.get(f"http://127.0.0.1:{port}/metrics").text)
        with ExitStack() as stack:
            idle = [
                stack.enter_context(socket.create_connection(("127.0.0.1", port), 60))
                for _ in range(17)
            ]
            assert select.select(idle, [], [], 60)[0][-1] is idle[-1]
        wait_for(lambda: b"list_timers" in b"".join(traces))
        collector.shutdown()


def test_no_log_or_event_shows_a_secret(product, model):
    key = "sk-never-to-be-shown"
    model.script(says(f"Incorrect API key provided: {key}", status=401))

    done = product.command("ask", "--json", "--debug", f"Is {key} mine?", OPENAI_API_KEY=key)

    assert "Incorrect API key" in done.stderr
    assert key not in done.stdout + done.stderr


@pytest.mark.alone
def test_a_robot_that_is_plugged_in_later_takes_the_simulators_place(product, tmp_path):
    """No robot is here, so its daemon is the simulator again, started the way a robot's is."""
    product.write("site/sitecustomize.py", WITH_A_PLUG)
    running = product.start(REACHY_HOST=None, PYTHONPATH=tmp_path / "site")
    [simulator] = psutil.Process(running.process.pid).children()
    (tmp_path / "plugged in").touch()

    wait_for(lambda: not simulator.is_running())
    wait_for(lambda: running.ask("nod once")["outcome"] == "answered")
    [daemon] = psutil.Process(running.process.pid).children()
    assert "--mockup-sim" not in daemon.cmdline()


def test_many_commands_can_speak_to_it_at_once(product):
    product.start()
    settings = Settings(
        reachy_data_dir=product.folder / "data", reachy_host=product.settings["REACHY_HOST"]
    )

    def ask(number):
        running = Running(settings)
        assert running.greet(WAIT_SECONDS)
        return [*running.ask(f"what is {number} plus 1", None)][-1].reply

    with ThreadPoolExecutor(16) as callers:
        assert list(callers.map(ask, range(16))) == [f"That's {n + 1}." for n in range(16)]
