"""A feature comes or goes by its folder and the lists. Each test changes a copy of the source."""

import re
import shutil

import httpx
import pytest

from tests.support.processes import free_port
from tests.support.product import CHECKOUT, tools_of


@pytest.fixture
def source(product, tmp_path):
    product.settings["PYTHONPATH"] = tmp_path / "copy"
    return shutil.copytree(CHECKOUT / "src/hey_reachy", tmp_path / "copy/hey_reachy")


def change(file, pattern, new):
    text, count = re.subn(pattern, new, file.read_text())
    assert count
    file.write_text(text)


def test_the_feature_in_the_contributing_guide_works(product, source):
    (source / "abilities/eggs/en").mkdir(parents=True)
    (source / "abilities/eggs/__init__.py").touch()
    for name, code in re.findall(
        r"(?s)```\w+\n# (\S+)\n(.*?)```", (CHECKOUT / "CONTRIBUTING.md").read_text()
    ):
        (source / name).write_text(code)
    for file, module, name in (
        ("features", "feature", "EGGS"),
        ("settings", "settings", "EggSettings"),
    ):
        imported = f"from hey_reachy.abilities.eggs.{module} import {name}"
        change(source / f"{file}.py", r"(?m)^[A-Z]+ = \(", rf"{imported}\n\g<0>{name},")

    product.wakes("count 13 eggs")
    [wake] = product.wakes("add seven more eggs", EGGS_IN_A_BOX=10)

    assert wake["reply"] == "That makes 20 eggs, which fill 2 boxes."
    assert wake["tools"][0]["data"] == {"eggs": 20, "boxes": 2}


def test_the_rest_works_without_the_timers_and_the_sensors(product, source):
    for feature in ("timers", "sensors"):
        shutil.rmtree(source / "abilities" / feature)
    for file in ("features.py", "settings.py", "cli/__init__.py"):
        named = r".*abilities\.(timers|sensors).*|\b(TIMERS|SENSORS|LakeSettings|sensors),"
        change(source / file, named, "")
    running = product.start("--ui", UI_PORT=(port := free_port()))

    wakes = map(running.ask, ("nod once", "set a timer for 5 minutes", "how warm is the kitchen?"))
    sections = httpx.get(f"http://127.0.0.1:{port}/sections.js").text

    assert list(map(tools_of, wakes)) == [["nod"], [], []]
    assert [name in sections for name in ("facts", "timers", "lake")] == [True, False, False]
    assert "Traceback" not in running.log
    assert "lake" not in product.command("--help").stdout + product.command(
        "doctor"
    ).stdout.replace(str(source.parents[1]), "")
