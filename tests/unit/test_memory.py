import random
import subprocess
import sys

import pytest

from hey_reachy.abilities.memory.facts import Facts
from hey_reachy.abilities.timers.store import Timers
from hey_reachy.abilities.timers.timer import Clock
from hey_reachy.core.errors import Unavailable

# It forks a writer for each line, so that a round costs no start-up. The delay counts from the
# writer's first confirmed write, so that the kill falls among writes on a machine of any speed.
WRITERS = """
import itertools, os, signal, sys, time
from pathlib import Path
from hey_reachy.abilities.memory.facts import Facts
from hey_reachy.abilities.timers.store import Timers
from hey_reachy.abilities.timers.timer import Clock, Timer
folder = Path(sys.argv[1])
for number, line in enumerate(sys.stdin):
    has_written, tell_written = os.pipe()
    if writer := os.fork():
        os.close(tell_written)
        os.read(has_written, 1)
        time.sleep(float(line))
        os.kill(writer, signal.SIGKILL)
        os.wait()
        os.close(has_written)
        print("killed", flush=True)
        continue
    facts, timers = Facts(folder), Timers(folder, Clock())
    for each in itertools.count():
        name = f"{number}.{each}"
        facts.add(name)
        timers.replace(timers.all(), [Timer(id=name, due=1)])
        os.write(1, f"{name}\\n".encode())
        os.write(tell_written, b".")
"""


def test_facts_and_timers_survive_a_hundred_kills(tmp_path):
    moments, confirmed = random.Random(7), set()
    command = [sys.executable, "-c", WRITERS, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for _ in range(100):
            print(moments.uniform(0, 0.03), file=run.stdin, flush=True)
            confirmed |= {line.strip() for line in iter(run.stdout.readline, "killed\n")}

            facts = [fact.text for fact in Facts(tmp_path).all()]
            timers = {timer.id for timer in Timers(tmp_path, Clock()).all()}
            assert confirmed <= set(facts)
            last = next((text for text in facts if text in confirmed), None)
            assert not last or timers & set(facts[: facts.index(last) + 1])

    assert {f"{number}.0" for number in range(100)} <= confirmed
    assert not list(tmp_path.glob("*damaged*"))


@pytest.mark.parametrize("damaged", [b'{"version": 1, "facts": [{"id"', b"", b"\xff\xfe", b"[]"])
def test_a_damaged_file_is_set_aside(tmp_path, damaged):
    (tmp_path / "memory.v1.json").write_bytes(damaged)

    Facts(tmp_path).add("The sky is blue")

    assert [file.read_bytes() for file in tmp_path.glob("*.damaged-*")] == [damaged]
    assert [fact.text for fact in Facts(tmp_path).all()] == ["The sky is blue"]


def test_a_file_from_a_newer_release_is_left_alone(tmp_path):
    (file := tmp_path / "memory.v1.json").write_text('{"version": 2}')

    with pytest.raises(Unavailable, match="newer release"):
        Facts(tmp_path).add("The sky is blue")
    assert file.read_text() == '{"version": 2}'
