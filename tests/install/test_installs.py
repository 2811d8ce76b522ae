"""Each way to install the last commit, outside the checkout. See `scripts/test.sh install`."""

import os
import subprocess
import sys
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from tests.support.app_store import PAGE, dashboard, set_up_and_speak, start_app, stop_app
from tests.support.browser import tab_on, visit
from tests.support.cpu_limit import limited
from tests.support.product import CHECKOUT, tools_of, wakes_of
from tests.support.recordings import record

# The daemon's web API installs only from Hugging Face, so its manager is called directly.
MANAGE = """
import asyncio, logging, sys
from reachy_mini.apps import AppInfo, SourceKind
from reachy_mini.apps.manager import AppManager
manager, log = AppManager(), logging.getLogger()
app = AppInfo(name="hey_reachy", source_kind=SourceKind.LOCAL, extra={"path": sys.argv[-1]})
is_removal = sys.argv[1] == "remove"
asyncio.run(manager.remove_app(app.name, log) if is_removal else manager.install_new_app(app, log))
"""


@pytest.fixture
def run(tmp_path):
    offline = os.environ | {"UV_OFFLINE": "1"}

    def command(*words, is_limited=False):
        process = subprocess.Popen(words, cwd=tmp_path, env=offline)
        with limited(process.pid, with_children=True) if is_limited else nullcontext():
            assert process.wait(900) == 0

    command("git", "clone", "--quiet", CHECKOUT, "clone")
    command("uv", "venv", "--python", sys.executable, ".venv")
    return command


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_hears_and_moves(product, run, tmp_path, source):
    run("uv", "build", "--wheel", "--python", sys.executable, "--out-dir", "dist", "clone")
    [wheel] = tmp_path.glob("dist/*.whl")
    run("uv", "pip", "install", wheel if source == "wheel" else f"git+file://{tmp_path}/clone")
    product.program = [tmp_path / ".venv/bin/reachy-assistant"]
    audio = record(tmp_path / "said.wav", "Hey Reechy, nod twice.", 2)

    done = product.command("run", "--json", "--audio", audio, AUDIO_OUT="./replies")

    assert list(map(tools_of, wakes_of(done))) == [["nod"]], done.stderr
    assert list(tmp_path.glob("replies/*.wav"))


def test_the_app_manager_installs_it_and_data_outlasts_a_reinstall(
    product, talk, run, browser, tmp_path, monkeypatch
):
    python = tmp_path / ".venv/bin/python"
    run("uv", "pip", "install", "reachy-mini")
    run(python, "-c", MANAGE, "install", tmp_path / "clone", is_limited=True)
    product.settings["REACHY_DATA_DIR"] = None

    with dashboard(product, monkeypatch, python) as fetched, tab_on(browser, PAGE) as page:
        set_up_and_speak(page, talk, fetched)
        stop_app()
        run(python, "-c", MANAGE, "remove")
        run(python, "-c", MANAGE, "install", tmp_path / "clone")
        start_app()

        visit(page, "Memory")
        expect(page.get_by_role("main")).to_contain_text("jazz")
        visit(page, "Home")
        expect(page.locator("#glance")).to_contain_text("Hello Robot")
        stop_app()
