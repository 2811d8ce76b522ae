"""A full or read-only disk, a clock that jumps, and a back end that is down."""

import json
import shlex
import subprocess
import sys
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from tests.support.namespaces import UNSHARE, require_namespaces
from tests.support.processes import free_port, wait_for
from tests.support.scripted_model import ScriptedModel, calls, says

# libfaketime breaks the system call behind Python's sleep.
UNDER_FAKETIME = """
import pathlib, select, time
time.sleep = lambda seconds: select.select([], [], [], seconds)
from hey_reachy.cli import main
main(pathlib.Path.cwd())
"""


@pytest.mark.parametrize(
    ("breaks", "mends", "named"),
    [
        ("cat /dev/zero >data/ballast || true", "rm data/ballast", "No space left"),
        ("mount -o remount,bind,ro data", "mount -o remount,bind,rw data", "Read-only file system"),
    ],
)
def test_a_disk_that_takes_nothing(product, tmp_path, breaks, mends, named):
    require_namespaces()
    (tmp_path / "data").mkdir()
    program = shlex.join(product.program)
    script = f"""mount -t tmpfs -o size=20m none data && {program} lake demo >&2 &&
        {program} ask remember that I like jazz >&2 && {{ {breaks}; }} && exec {program} "$@" """
    product.program = [*UNSHARE, "--mount", "sh", "-c", script, "sh"]
    running = product.start("--sim", REACHY_HOST=f"localhost:{free_port()}")

    refused = running.ask("remember that I like tea")

    assert refused["reply"] == "Sorry, I can't use my storage right now."
    assert sum(f"memory.v1.json: {named}" in line for line in running.problems) == 1
    assert running.ask("what do you remember")["reply"] == "I remember this: you like jazz."
    for request in ("nod", "Why is the sky blue?", "How warm is the kitchen?"):
        assert running.ask(request)["outcome"] == "answered"
    assert running.log.count("Cannot keep the conversation") == 1
    inside = ["nsenter", "--user", "--mount", "--preserve-credentials", "-t", running.process.pid]
    subprocess.run([*map(str, inside), "sh", "-c", f"cd {tmp_path} && {mends}"], check=True)
    assert running.ask("remember that I like tea")["outcome"] == "answered"
    assert "Traceback" not in running.log


def test_a_clock_that_jumps(product, model, tmp_path):
    offset = product.write("offset", "+0")
    [library] = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    product.program = [sys.executable, "-c", UNDER_FAKETIME]
    running = product.start(
        LD_PRELOAD=library,
        FAKETIME_TIMESTAMP_FILE=offset,
        FAKETIME_CACHE_DURATION=1,
        FAKETIME_DONT_FAKE_MONOTONIC=1,
        FAKETIME_FORCE_MONOTONIC_FIX=0,
    )
    running.ask("set a timer for 10 minutes")
    running.ask("remind me tomorrow at 9 to call Sam")
    model.script(says(3.0, "Hello."))

    running.type("How are you?")
    wait_for(lambda: model.chats)
    offset.write_text("+3d")

    assert running.next_wake()["outcome"] == "answered"
    assert running.next_wake()["reply"].startswith("I missed your reminder to call Sam.")
    offset.write_text("-400d")
    wait_for(lambda: f"{date.today():%A}" not in running.ask("what day is it")["reply"])
    assert running.ask("list my timers")["reply"].startswith("Your 10 minute timer has")
    assert running.ask("nod")["outcome"] == "answered"


def test_a_second_back_end_takes_over_and_the_first_gets_a_rest(product, model):
    with closing(ScriptedModel()) as second:
        second.afterwards = says("From the second.")
        product.settings |= {"LLM_FALLBACK": "openai", "OPENAI_BASE_URL": second.url}
        product.settings |= {"OPENAI_MODEL": "spare", "WAKE_TIMEOUT_SECONDS": 12}
        model.script(says("", ending="stall"))
        frozen, resting = product.wakes("How are you?", "And now?")
        assert len(model.chats) == 1
        model.script(calls("list_iot_tables"), says("crash", status=500))
        half_done, after = product.wakes("Anything new?", "And now?")

    assert [wake["backend"] for wake in (frozen, resting, after)] == ["openai"] * 3
    assert frozen["reply"] == "From the second."
    assert (half_done["outcome"], len(half_done["tools"])) == ("failed", 1)


def test_the_spending_limit_holds_across_a_restart_and_spares_reflexes(product, model):
    product.settings |= {
        "LLM_BACKEND": "openai",
        "OPENAI_BASE_URL": model.url,
        "OPENAI_MODEL": "m",
    }
    product.settings |= {"PRICE_IN_PER_M": 1000, "DAILY_SPEND_LIMIT_USD": 1.5}

    wakes = product.wakes("How are you?") + product.wakes("Why?", "Who?", "what time is it")

    outcomes = [wake["outcome"] for wake in wakes]
    assert outcomes == ["answered", "answered", "budget_exceeded", "answered"]
    assert len(model.chats) == 2
    [today] = map(json.loads, product.command("stats", "--json").stdout.splitlines())
    assert (today["wakes"], today["cost_usd"]) == (4, 2.0)
    assert "1 budget_exceeded" in product.command("stats").stdout
    product.write("data/spending.v1.json", '{"version": 1, "day": "2020-01-01", "usd": 9}')
    assert product.wakes("Who?")[0]["outcome"] == "answered"
