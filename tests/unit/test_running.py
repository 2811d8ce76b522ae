import os
import socket
import subprocess
import sys

import pytest

from hey_reachy.devices.ears.checks import level_of
from hey_reachy.devices.robot.checks import usb_rights
from hey_reachy.service.lifecycle.feature import telling_systemd
from hey_reachy.wiring.app import Feature
from hey_reachy.wiring.mode import Mode
from tests.support.planning import assistant_in
from tests.support.processes import wait_for


@pytest.fixture
def systemd():
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listening:
        listening.bind(f"\0hey-reachy-test-{os.getpid()}")
        listening.settimeout(60)
        yield listening


def test_the_watchdog_is_not_fed_while_a_part_is_stuck(systemd, monkeypatch, caplog, tmp_path):
    monkeypatch.setenv("WATCHDOG_USEC", "30000")
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{systemd.getsockname()[1:].decode()}")

    with assistant_in(tmp_path, [Feature([telling_systemd])], Mode(claim=systemd)) as whole:
        whole.app.watch("listener", lambda: False)
        whole.start()
        whole.announce_ready()
        wait_for(lambda: "listener is stuck" in caplog.text)

    assert [systemd.recv(99) for _ in range(2)] == [b"READY=1", b"STOPPING=1"]


def test_usb_rights_are_named(tmp_path):
    (port := tmp_path / "sys/1-2/1-2:1.0/tty/ttyACM0").mkdir(parents=True)
    for name, value in {"idVendor": "1a86", "idProduct": "55d3", "busnum": 1, "devnum": 4}.items():
        (tmp_path / "sys/1-2" / name).write_text(f"{value}\n")

    status, detail = usb_rights(tmp_path / "sys", tmp_path)
    (tmp_path / port.name).touch()

    assert (status, "dialout" in detail) == ("fail", True)
    assert usb_rights(tmp_path / "sys", tmp_path) == ("ok", "You may use the robot's motors.")


@pytest.mark.parametrize(
    ("peak", "status"), [(0, "fail"), (0.00005, "warn"), (0.05, "ok"), (1, "warn")]
)
def test_a_microphones_level_is_judged(peak, status):
    assert level_of("It", iter([peak] * 200))[0] == status


@pytest.mark.parametrize(
    ("module", "spared"),
    [("cli", "strands numpy fastapi duckdb"), ("features", "mcp torch aioesphomeapi pint")],
)
def test_large_libraries_are_loaded_only_when_they_are_needed(module, spared):
    script = f"import sys, hey_reachy.{module}; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert not {*spared.split()} & {*loaded}
