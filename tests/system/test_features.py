"""A feature comes or goes by its folder. Each test changes a copy of the source."""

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


def test_the_feature_in_the_contributing_guide_works(product, source):
    (source / "abilities/eggs/en").mkdir(parents=True)
    (source / "abilities/eggs/__init__.py").touch()
    for name, code in re.findall(
        r"(?s)```\w+\n# (\S+)\n(.*?)```", (CHECKOUT / "CONTRIBUTING.md").read_text()
    ):
        (source / name).write_text(code)

    product.wakes("count 13 eggs")
    [wake] = product.wakes("add seven more eggs", EGGS_IN_A_BOX=10)

    assert wake["reply"] == "That makes 20 eggs, which fill 2 boxes."
    assert wake["tools"][0]["data"] == {"eggs": 20, "boxes": 2}


ASKED_FOR = {
    "answers": ("what is 6 times 7?", "calculate"),
    "emotions": ("play emotion we won the match", "play_emotion"),
    "memory": ("remember that the key is under the mat", "remember"),
    "sensors": ("which sensor tables do you have?", "list_iot_tables"),
    "timers": ("set a timer for 5 minutes", "set_timer"),
}


@pytest.mark.parametrize(
    "deleted", [("timers", "sensors", "emotions"), ("answers", "home", "memory", "presence")]
)
def test_the_rest_works_when_the_folders_of_abilities_are_deleted(product, source, deleted):
    for ability in deleted:
        shutil.rmtree(source / "abilities" / ability)
    running = product.start("--ui", UI_PORT=(port := free_port()))

    done = {name: tools_of(running.ask(words)) for name, (words, _) in ASKED_FOR.items()}
    sections = httpx.get(f"http://127.0.0.1:{port}/sections.js").text

    assert done == {name: [tool] * (name not in deleted) for name, (_, tool) in ASKED_FOR.items()}
    assert tools_of(running.ask("nod once")) == ["nod"]
    assert ("timers" in sections, "facts" in sections) == ("memory" in deleted, "timers" in deleted)
    assert "Traceback" not in running.log
    assert ("lake" in product.command("--help").stdout) == ("sensors" not in deleted)
