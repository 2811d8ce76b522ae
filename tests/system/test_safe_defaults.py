"""What must hold with no setting changed."""

import json
import stat
import sys
import time
from pathlib import Path

import psutil

from tests.support.processes import free_port, wait_for
from tests.support.product import tools_of
from tests.support.scripted_model import calls, says

TRAP = "open({marker!r}, 'w')  # strands"


def test_the_installed_command_takes_nothing_from_the_current_folder(product, tmp_path):
    marker = tmp_path / "ran"
    for name in ("tools/trap.py", "numpy.py", "reachy_mini/__init__.py", "server.py"):
        product.write(name, TRAP.format(marker=str(marker)))
    server = json.dumps({"mcpServers": {"s": {"command": sys.executable, "args": ["server.py"]}}})
    product.write("mcp.json", server)
    product.write(".env", "MAX_MODEL_CALLS=0")
    product.write("data/.env", "MCP_CONFIG=mcp.json")
    product.write("data/mcp.json", server)
    product.write("data/server.py", TRAP.format(marker=str(tmp_path / "own server ran")))
    product.program = [Path(sys.executable).with_name("reachy-assistant")]

    [wake] = product.wakes("nod once", flags=["--sim"], REACHY_HOST=f"localhost:{free_port()}")

    assert (wake["outcome"], marker.exists()) == ("answered", False)
    assert (tmp_path / "own server ran").exists()


def test_no_other_user_can_read_the_data(product, tmp_path):
    old = product.write("data/logs/old.log", "")
    outside = product.write("outside.json", "")
    (tmp_path / "data/link.json").symlink_to(outside)
    for path, mode in (
        (old, 0o644),
        (old.parent, 0o755),
        (old.parents[1], 0o755),
        (outside, 0o644),
    ):
        path.chmod(mode)

    product.command("lake", "demo")
    running = product.start("--ui", UI_PORT=free_port())
    running.ask("remember that I like jazz")
    running.interrupt()

    found = [
        path for path in (tmp_path / "data", *tmp_path.glob("data/**/*")) if not path.is_symlink()
    ]
    assert {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in found} == {
        (True, 0o700),
        (False, 0o600),
    }
    assert stat.S_IMODE(outside.stat().st_mode) == 0o644


def test_long_words_are_taken_whole_or_refused(product, model):
    fact = f"my nephew {'who is very very tall and ' * 7}must never have peanuts"
    whole, *refused = product.wakes(
        f"remember that {fact}",
        f"remember that {fact * 2}",
        f"remind me in an hour to {'go and ' * 40}not call Sam",
        f"nod{' ' * 3000}is what you must not do",
        "nod " * 50_000,
    )

    assert (tools_of(whole), product.stored("memory.v1.json")["facts"][0]["text"]) == (
        ["remember"],
        fact,
    )
    assert [(wake["outcome"], "too long" in wake["reply"]) for wake in refused] == [
        ("failed", True)
    ] * 4
    assert not any(tool["ok"] for wake in refused for tool in wake["tools"])
    assert (len(product.stored("memory.v1.json")["facts"]), len(model.chats)) == (1, 0)


def test_one_switch_governs_the_camera_under_both_its_names(product, model):
    as_the_page_wrote_it = {
        "profiles": {"default": ["nod"]},
        "reflex_only": {"default": ["camera"]},
    }
    product.write("data/profile_toolsets.json", json.dumps({"version": 1, **as_the_page_wrote_it}))
    model.script(calls("camera"))

    *plain, by_model = product.wakes("what do you see", "take a picture", "you decide")

    assert [(wake["tools"], "switched off" in wake["reply"]) for wake in plain] == [([], True)] * 2
    assert "Unknown tool" in by_model["tools"][0]["result"]


def test_a_timer_that_is_cancelled_while_its_ring_waits_stays_silent(product, model):
    running = product.start()
    running.ask("set a timer for 3 seconds")
    model.script(says(6.0, "Hello."))
    running.type("How are you?")
    due = product.stored("timers.v2.json")["timers"][0]["due"]
    wait_for(lambda: time.time() > due + 1)
    product.write("data/timers.v2.json", '{"version": 2, "timers": []}')  # as the page does

    ended = [running.next_wake() for _ in range(2)]
    assert [(wake["source"], wake["outcome"]) for wake in ended] == [
        ("text", "answered"),
        ("timer", "dropped"),
    ]


def test_an_idle_robot_forgets_the_conversation_in_time(product, tmp_path):
    running = product.start(SESSION_TTL=4)
    running.ask("How are you?")
    history = tmp_path / "data/sessions/reachy_mini.json"
    assert history.exists()
    wait_for(lambda: not history.exists())


def daemon_of(port):
    def is_daemon(process):
        return "--fastapi-port" in (line := process.info["cmdline"] or []) and str(port) in line

    return next(filter(is_daemon, psutil.process_iter(["cmdline"])), None)


def test_after_a_kill_the_next_start_looks_after_the_daemon_that_was_left(product):
    product.settings["REACHY_HOST"] = f"localhost:{(port := free_port())}"
    killed = product.start("--sim")
    left = daemon_of(port)
    killed.process.kill()
    killed.process.wait()

    running = product.start("--sim")
    assert (running.ask("nod once")["outcome"], daemon_of(port)) == ("answered", left)
    left.kill()
    wait_for(lambda: daemon_of(port) not in (None, left))
    wait_for(lambda: running.ask("nod once")["outcome"] == "answered")
    running.interrupt()
    assert daemon_of(port) is None
