"""A feature comes or goes by its folder and one line. Each test changes a copy of the source."""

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


def change_the_list(source, old, new):
    listed = source / "features/__init__.py"
    assert listed.read_text().count(old) == 1
    listed.write_text(listed.read_text().replace(old, new))


def test_the_feature_in_the_contributing_guide_works(product, source):
    (source / "features/eggs").mkdir()
    (source / "features/eggs/__init__.py").touch()
    for name, code in re.findall(
        r"(?s)```\w+\n# (\S+)\n(.*?)```", (CHECKOUT / "CONTRIBUTING.md").read_text()
    ):
        (source / name).write_text(code)
    change_the_list(source, '"tools",', '"eggs", "tools",')

    product.wakes("count 13 eggs")
    [wake] = product.wakes("add seven more eggs", EGGS_IN_A_BOX=10)

    assert wake["reply"] == "That makes 20 eggs, which fill 2 boxes."
    assert wake["tools"][0]["data"] == {"eggs": 20, "boxes": 2}


def test_the_rest_works_without_the_timers_and_the_lake(product, source):
    for feature in ("timers", "lake"):
        shutil.rmtree(source / "features" / feature)
        change_the_list(source, f'    "{feature}",\n', "")
    running = product.start("--ui", UI_PORT=(port := free_port()))

    wakes = map(running.ask, ("nod once", "set a timer for 5 minutes", "how warm is the kitchen?"))
    sections = httpx.get(f"http://127.0.0.1:{port}/sections.js").text

    assert list(map(tools_of, wakes)) == [["nod"], [], []]
    assert [name in sections for name in ("facts", "timers", "lake")] == [True, False, False]
    assert "Traceback" not in running.log
    assert "lake" not in product.command("--help").stdout + product.command(
        "doctor"
    ).stdout.replace(str(source.parents[1]), "")
