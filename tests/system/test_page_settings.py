"""Settings that are changed on the page apply at once, and are kept."""

import json
import re
import shutil

import httpx
import psutil
import pytest
import soundfile
from playwright.sync_api import expect

from tests.support.browser import card, link_in, press, save, visit
from tests.support.processes import wait_for
from tests.support.product import test_models, tools_of
from tests.support.scripted_model import ScriptedModel, says

TOKEN = "a-long-enough-token"
SLOW_VOICE = "en_US-slow-medium"


@pytest.fixture
def change(product, url):
    product.settings |= {"UI": 1, "UI_TOKEN": TOKEN}
    owner = {"Authorization": f"Bearer {TOKEN}"}
    return lambda **values: httpx.put(
        f"{url}/api/settings", json={"values": values}, headers=owner, timeout=200
    ).json()


def install_a_slow_voice(product):
    usual = test_models() / "en_US-ljspeech-medium.onnx"
    config = json.loads(usual.with_suffix(".onnx.json").read_text())
    config["inference"]["length_scale"] = 3
    file = product.write(f"models/{SLOW_VOICE}.onnx.json", json.dumps(config))
    shutil.copy(usual, file.with_suffix(""))


def test_the_wake_phrase_and_the_voice(product, talk, page):
    install_a_slow_voice(product)
    running = product.start("--ui", AUDIO_OUT="./replies", BREATHING=0)
    page.goto(link_in(running))
    running.ask("Switch to the lab partner profile")
    running.ask("What day is it?")

    visit(page, "Settings")
    expect(page.get_by_label("Breathe gently")).to_have_accessible_description(re.compile("wins"))
    phrase = page.get_by_label("What you say to wake it")
    phrase.fill("hey zzyzzx")
    save(card(page, "Wake phrase"))
    expect(phrase).to_have_accessible_description(re.compile("does not know 'zzyzzx'"))
    expect(phrase).to_have_value("hey zzyzzx")
    phrase.fill("hello robot")
    save(card(page, "Wake phrase"))
    page.get_by_label("Speak with").select_option(SLOW_VOICE)
    with page.expect_response("**/voice/sample") as sample:
        press(page, "Play a sample")
    assert sample.value.headers["content-type"] == "audio/wav"
    save(card(page, "Voice"))

    visit(page, "Home")
    expect(page.locator("#glance")).to_contain_text("Hello Robot")
    expect(page.locator("#glance")).to_contain_text("Microphone")
    talk("Hey Reechy.", 0.7, "Nod twice.", 1, "Hello robot.", 0.7, "What day is it?", 1)
    while (wake := running.next_wake())["source"] != "voice":
        pass
    *_, usual, slow = map(soundfile.info, sorted((product.folder / "replies").glob("*.wav")))
    assert (wake["reply"][:5], slow.duration > 1.5 * usual.duration) == ("It is", True)
    expect(page.get_by_role("log")).to_contain_text("lab partner")
    visit(page, "Personalities")
    expect(page.get_by_role("button", name="Use: lab partner")).to_have_attribute(
        "aria-pressed", "true"
    )
    assert [event["event"] for event in running.events].count("ready") == 1
    assert running.interrupt() == 0
    assert 'Say "hello robot"' in product.start().log


def test_another_model_takes_over_and_nothing_piles_up(product, change, model):
    product.settings |= {"OLLAMA_HOST": None, "REACHY_HOST": None}
    stored = {"version": 1, "values": {"OLLAMA_HOST": model.url, "PATH": "/nowhere"}}
    product.write("data/settings.v1.json", json.dumps(stored))
    running, other = product.start("--sim", MIC_DEV="absent"), ScriptedModel()
    process = psutil.Process(running.process.pid)
    running.ask("nod once")
    children = process.children()

    other.script(says("I am the other one."))
    assert change(OLLAMA_HOST=other.url) is None
    assert running.ask("How are you?")["reply"] == "I am the other one."
    threads, files = process.num_threads(), process.num_fds()
    for hours in ("01:00-01:01", "02:00-02:01", ""):
        assert change(QUIET_HOURS=hours) is None

    assert tools_of(running.ask("nod once")) == ["nod"]
    assert process.children() == children
    # The speech models have threads of their own, which end when they are freed.
    wait_for(lambda: process.num_threads() <= threads + 1 and process.num_fds() <= files)
    other.close()


def test_a_change_stops_nothing_that_does_not_depend_on_it(product, change, model):
    running = product.start()
    model.script(says(8.0, "Here I am at last."))
    running.type("How are you?")
    running.wait_for("wake_started")

    assert change(QUIET_HOURS="01:00-01:01", EMOTION_PREFIX="act out", BREATHING="off") is None

    assert running.next_wake()["reply"] == "Here I am at last."
    assert running.log.count("Model: ") == 1
    assert tools_of(running.ask("act out I won the cup")) == ["play_emotion"]


def test_a_wrong_value_is_named_at_its_field_and_changes_nothing(product, change):
    running = product.start(OPENAI_API_KEY="sk-hush-hush")
    refused = {
        "WAKE_SENSITIVITY": {"WAKE_SENSITIVITY": "7"},
        "QUIET_HOURS": {"QUIET_HOURS": "at night"},
        "HA_URL": {"HA_URL": "127.0.0.1:9", "HA_TOKEN": "a-token-of-some-length"},
        "HF_REALTIME_WS_URL": {
            "HF_REALTIME_CONNECTION_MODE": "local",
            "HF_REALTIME_WS_URL": "127.0.0.1:9",
        },
        "PIPER_VOICE": {"PIPER_VOICE": "en_US-nobody-medium"},
        "OPENAI_BASE_URL": {"OPENAI_BASE_URL": "http://127.0.0.1:9/v1"},  # the key would go there
        "OLLAMA_HOST": {"OLLAMA_HOST": "127.0.0.1:9"},  # which the environment sets
        "MCP_CONFIG": {"MCP_CONFIG": "other.json"},
        "PATH": {"PATH": "/tmp"},
        "REACHY_MINI_CUSTOM_PROFILE": {"REACHY_MINI_CUSTOM_PROFILE": "nobody"},
        "EXTRA_TOOLS": {"EXTRA_TOOLS": "nothing"},  # only a start finds this one out
    }

    assert [change(**values)["field"] for values in refused.values()] == list(refused)

    assert tools_of(running.ask("nod once")) == ["nod"]
    assert product.stored("settings.v1.json")["values"] == {}


def test_a_stored_key_that_is_not_in_force_goes_to_no_new_address(product, change):
    chosen = {"HA_TOKEN": "a-token-of-some-length"}
    product.start()
    product.write("data/settings.v1.json", json.dumps({"version": 1, "values": chosen}))

    assert change(HA_URL="127.0.0.1:9")["field"] == "HA_TOKEN"


def test_a_setting_that_cannot_be_stored_does_not_come_into_force(product, change):
    running = product.start()
    (product.folder / "data/.settings.v1.json.part").mkdir(parents=True)  # so that the write fails

    assert "Cannot use" in change(EMOTION_PREFIX="act out")["detail"]
    assert "Applying" not in running.log


def test_nothing_that_the_page_has_stored_stops_a_start(product):
    chosen = {"REACHY_MINI_CUSTOM_PROFILE": "deleted", "EXTRA_TOOLS": "gone", "ROBOT_NAME": "rex"}
    product.write("data/settings.v1.json", json.dumps({"version": 1, "values": chosen}))

    running = product.start()

    assert tools_of(running.ask("nod once")) == ["nod"]
    assert "leaves out the page's EXTRA_TOOLS." in running.log
