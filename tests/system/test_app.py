"""As an app of the robot's dashboard, for an owner with no terminal."""

import sys
import time

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.app_store import APPS, PAGE, dashboard, set_up_and_speak, start_app, stop_app
from tests.support.browser import press, tab_on, visit
from tests.support.processes import wait_for

pytestmark = pytest.mark.alone


def push_an_antenna():
    for _ in range(10):  # as a finger would, against the targets that it is sent
        httpx.post("http://127.0.0.1:8000/api/move/set_target", json={"target_antennas": [-0.6, 0]})
        time.sleep(0.08)


def test_from_the_dashboards_link_to_a_spoken_answer(product, talk, browser, monkeypatch):
    with dashboard(product, monkeypatch, sys.executable) as fetched, tab_on(browser, PAGE) as page:
        set_up_and_speak(page, talk, fetched)
        visit(page, "Settings")
        page.get_by_label("Start by itself").check()
        wait_for(lambda: httpx.get(f"{APPS}/startup-app").json()["startup_app"] == "hey_reachy")

        # Any other browser must show that it is in the room. This one is the dashboard's frame.
        with tab_on(browser, "http://") as other:
            frame = f'<iframe src="{PAGE}/?embedded=1" width="600" height="700"></iframe>'
            other.route(
                "http://tauri.localhost/", lambda r: r.fulfill(body=frame, content_type="text/html")
            )
            other.context.grant_permissions(["local-network-access"])
            other.goto("http://tauri.localhost/")
            inside = other.frame_locator("iframe")
            expect(inside.get_by_role("main")).to_contain_text("beside the robot")
            assert httpx.get(f"{PAGE}/api/facts").status_code == 401
            press(inside, "Let me in")
            expect(page.locator("#state")).to_have_text("speaking")
            expect(inside.locator("#state")).to_have_count(0)
            push_an_antenna()
            expect(inside.locator("#glance")).to_contain_text("Hello Robot")
            expect(inside.get_by_role("log")).to_contain_text("jazz")

        [wake] = product.wakes("what do you remember?")
        assert ("jazz" in wake["reply"], "runs already" in product.log) == (True, True)
        stop_app()

        # A stored setting that has become wrong must not lock the owner out.
        product.write(
            "data/settings.v1.json", '{"version": 1, "values": {"WAKE_PHRASE": "zzyzzx"}}'
        )
        start_app()
        visit(page, "Home")
        expect(page.locator("#glance")).to_contain_text("Hey Reachy")
        stop_app()
