"""Chromium drives the page of the running product."""

import json
import re
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.browser import chromium
from tests.support.pictures import scene, show
from tests.support.processes import free_port, wait_for
from tests.support.product import offered_in, tools_of
from tests.support.scripted_model import says

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
TOKEN = "a-long-enough-token"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def url(product):
    product.settings["UI_PORT"] = port = free_port()
    return f"http://127.0.0.1:{port}"


@pytest.fixture
def page(browser, url):
    problems = []
    with closing(browser.new_page()) as opened:
        opened.on("pageerror", problems.append)
        opened.on("request", lambda asked: url in asked.url or problems.append(asked.url))
        yield opened
    assert not problems


def link_in(running):
    return re.search(r"The page is at (\S+)", running.log)[1]


def send(page, running, request):
    page.get_by_role("link", name="Talk").click()
    page.get_by_label("Request").fill(request)
    page.get_by_label("Request").press("Enter")
    return running.next_wake()


def test_a_typed_request_moves_the_drawn_robot(product, model, page, url, tmp_path):
    show(tmp_path / "view.png", scene())
    running = product.start("--ui", REACHY_CAMERA="view.png", COSMOS_URL=model.url)
    page.goto(link_in(running))
    assert page.url == f"{url}/"

    def face():
        return page.locator("#face").bounding_box()

    send(page, running, "look straight ahead")
    expect(page.get_by_role("log")).to_contain_text("move_head")
    ahead = face()
    send(page, running, "look left 40 degrees")
    wait_for(lambda: face()["x"] > ahead["x"] + 25)
    expect(page.get_by_role("log")).to_contain_text("0 model calls")

    send(page, running, MARKUP)
    expect(page.get_by_role("log")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Mute").click()
    assert running.wait_for("mute_changed")["muted"]
    page.get_by_role("button", name="Camera").click()
    wait_for(lambda: page.locator("#camera").evaluate("image => image.naturalWidth"))

    model.script(says("", ending="stall"))
    page.get_by_label("Request").fill("Think hard.")
    page.get_by_role("button", name="Send").click()
    assert model.stalled.wait(60)
    page.get_by_role("button", name="Stop").click()
    assert running.next_wake()["outcome"] == "interrupted"
    page.get_by_role("link", name="Moves").click()
    page.get_by_role("button", name="simple nod").click()
    assert tools_of(running.next_wake()) == ["dance"]


def test_profiles_tools_and_facts_are_changed_with_no_restart(product, model, page, url):
    running = product.start("--ui")
    running.ask(f"Remember that {MARKUP} is my code")
    running.ask("Set a timer for an hour")
    page.goto(f"{link_in(running)}#tools")

    page.get_by_role("checkbox", name="nod", exact=True).uncheck()
    expect(page.get_by_role("button", name="Restore")).to_be_visible()
    expect(page.get_by_role("checkbox", name="nod", exact=True)).to_be_focused()
    assert send(page, running, "nod")["tools"] == []
    assert tools_of(send(page, running, "list my timers")) == ["list_timers"]
    send(page, running, "Why is the sky blue?")
    assert len(offered_in(model.chats[-1])) == 11
    page.get_by_role("link", name="Tools").click()
    page.get_by_role("checkbox", name="camera", exact=True).uncheck()
    expect(page.get_by_role("checkbox", name="look_and_describe", exact=True)).not_to_be_checked()

    page.get_by_role("link", name="Profiles").click()
    page.get_by_role("button", name="New profile").click()
    page.get_by_label("Name").fill("../poet")
    page.get_by_label("Instructions").fill("You are a poet.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#editor")).to_contain_text("up to 64 letters")
    page.get_by_label("Name").fill("poet")
    page.get_by_label("Name").press("Enter")
    page.get_by_role("button", name="Use: poet").press("Enter")
    assert running.wait_for("profile_changed")["profile"] == "poet"
    page.get_by_role("button", name="At start-up: poet").click()
    send(page, running, "Why is the sky blue?")
    assert model.chats[-1]["messages"][0]["content"].startswith("You are a poet.")
    assert product.stored("startup_settings.json")["profile"] == "poet"

    page.get_by_role("link", name="Memory").click()
    page.get_by_role("button", name=f"Delete: {MARKUP} is my code").click()
    expect(page.locator("#view")).to_contain_text("It remembers nothing yet.")
    page.get_by_role("button", name="Cancel: 1 hour timer").click()
    expect(page.locator("#view")).to_contain_text("None is set.")
    assert product.stored("memory.v1.json")["facts"] == []


def test_a_phone_ticks_a_list_off_and_dismisses_a_ring(product, page, url):
    running = product.start("--ui")
    running.ask("Add milk and eggs to the shopping list")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{link_in(running)}#lists")

    page.get_by_role("checkbox", name="milk on the shopping list").check()
    expect(page.locator("s")).to_have_text("milk")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert running.ask("What's on my shopping list?")["reply"] == "Your shopping list has eggs."

    page.get_by_role("link", name="Memory").click()
    running.ask("Set a timer for 1 second")
    expect(page.locator("#state")).to_have_text("ringing")
    page.get_by_role("button", name="Dismiss: 1 second timer").click()
    expect(page.locator("#state")).to_have_text("idle")


def test_a_phone_logs_in_and_sees_sensors_and_settings_but_no_secret(product, page, url):
    rows = [f"2026-03-0{day} 10:00,{MARKUP},{day}" for day in (1, 2, 3)]
    product.write("room.csv", "\n".join(["time,note,celsius", *rows]))
    product.command("lake", "import", "room.csv", "--table", "room")
    secrets = {"OPENAI_API_KEY": "sk-hush-hush", "MQTT_URL": "mqtt://me:hush-hush@127.0.0.1:9"}
    product.start("--ui", UI_TOKEN=TOKEN, **secrets)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(url)

    page.get_by_label("Token", exact=True).fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.locator("#state")).to_have_text(re.compile("idle|asleep"))
    for view, shown in (("Sensors", MARKUP), ("Profiles", "pirate"), ("Settings", "MQTT_URL")):
        page.get_by_role("link", name=view).click()
        expect(page.locator("#view")).to_contain_text(shown)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("#plot polyline").count() == (view == "Sensors")
    page.get_by_role("button", name="Check every part").click()
    expect(page.locator("#view")).to_contain_text("It is running.", timeout=200_000)

    seen = page.content() + json.dumps(page.context.cookies())
    assert "hush" not in seen
    assert TOKEN not in seen


def test_no_stranger_gets_in(product, url):
    running = product.start("--ui")
    token = link_in(running).partition("?token=")[2]
    owner = {"Authorization": f"Bearer {token}"}
    live, ask = f"{url.replace('http', 'ws')}/api/live", f"{url}/api/ask"
    nod = {"text": "nod"}

    assert httpx.get(url, headers={"Host": "stranger.example"}).status_code == 403
    for origin in ("http://stranger.example", "null", "http://127.0.0.1:1"):
        assert httpx.post(ask, json=nod, headers={"Origin": origin}).status_code == 403
        with pytest.raises(InvalidStatus, match="403"), connect(live, origin=origin):
            pass
    embedded = {"Sec-Fetch-Site": "cross-site"}
    assert httpx.get(f"{url}/api/camera", headers=embedded).status_code == 403
    assert httpx.post(ask, content=b"x" * 200_000).status_code == 413
    assert httpx.post(ask, content=iter([b"{}"])).status_code == 411
    assert httpx.get(f"{url}/%2e%2e/guard.py").status_code == 404
    with connect(
        live, origin=url, max_queue=1, additional_headers=owner
    ):  # it reads nothing, and holds up no wake
        assert running.ask("what time is it")["request"] == "what time is it"

    assert [httpx.get(at).status_code for at in (url, f"{url}/api/facts")] == [200, 401]
    assert not httpx.get(f"{url}/?token=wrong").cookies
    running.interrupt()
    assert link_in(product.start("--ui", UI_HOST="0.0.0.0")) == f"{url}/?token={token}"
    assert httpx.get(f"{url}/api/facts").status_code == 401


def test_with_a_token_nothing_works_without_it(product, url):
    product.start("--ui", UI_TOKEN=TOKEN)

    statuses = [
        httpx.get(f"{url}/api/facts", headers={"Authorization": given}).status_code
        for given in ("none", "Bearer wrong", f"Bearer {TOKEN}")
    ]

    assert statuses == [401, 401, 200]
    assert httpx.post(f"{url}/api/login", json={"given": "wrong"}).status_code == 403
    with pytest.raises(InvalidStatus), connect(f"{url.replace('http', 'ws')}/api/live"):
        pass
