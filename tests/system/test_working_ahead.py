"""A wake begins in a pause, and nothing comes of it if the person goes on."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.processes import wait_for
from tests.support.product import tools_of, wakes_of
from tests.support.recordings import paused, record
from tests.support.scripted_model import says


@pytest.fixture
def spoken(product, tmp_path):
    def run(*parts, **settings):
        recording = record(tmp_path / "request.wav", "Hey Reechy.", 0.6, *parts, 4)
        done = product.command("run", "--json", "--audio", recording, **settings)
        events = [json.loads(line)["event"] for line in done.stdout.splitlines()]
        [wake] = wakes_of(done)
        assert (events.count("wake_started"), wake["outcome"]) == (1, "answered")
        assert events.count("tool_finished") == len(wake["tools"])
        return wake

    return run


def test_a_command_that_goes_on_after_a_pause_is_one_whole_request(spoken):
    wake = spoken(*paused("Turn left", "and then shake your head"))

    assert tools_of(wake) == ["spin_body", "shake_head"]


def test_a_change_is_not_made_in_a_pause(spoken, product):
    words = paused("Set a timer for ten minutes", "and thirty seconds", seconds=2.5)

    wake = spoken(*words, END_PAUSE_SECONDS=3)

    assert "30 second" in wake["reply"]
    assert len(product.stored("timers.v2.json")["timers"]) == 1


def test_a_request_that_lacks_its_value_earns_a_longer_pause(spoken):
    wake = spoken(*paused("Set a timer", "for ten minutes", seconds=0.9))

    assert "10 minute" in wake["reply"]


def test_what_the_model_wrote_in_a_pause_is_never_said(spoken, model, tmp_path):
    model.afterwards = says("It is a long story.")
    words = paused("Why is the sky blue", "in the morning", seconds=2.5)

    wake = spoken(*words, END_PAUSE_SECONDS=3, AUDIO_OUT=tmp_path / "said")

    assert "morning" in model.chats[-1]["messages"][-1]["content"]
    assert len(list((tmp_path / "said").iterdir())) == 1
    assert {"hearing", "model", "voice"} <= wake["stages_ms"].keys()


def test_a_model_that_costs_money_hears_only_the_whole_request(spoken, model):
    paid = {"LLM_BACKEND": "openai", "OPENAI_BASE_URL": model.url, "OPENAI_MODEL": "m"}
    words = paused("Why is the sky blue", "in the morning", seconds=2.5)

    spoken(*words, END_PAUSE_SECONDS=3, PRICE_IN_PER_M=1, **paid)

    assert ["morning" in json.dumps(chat["messages"][-1]) for chat in model.chats] == [True]


def test_commands_work_while_ready_waits_for_the_model(product, model, mosquitto):
    model.may_prime.clear()
    with ThreadPoolExecutor() as threads:
        starting = threads.submit(product.start, MQTT_URL=mosquitto.url)
        wait_for(lambda: model.primings, 300)
        mosquitto.publish({"event": "say", "text": "Hello."})
        wait_for(lambda: "Reachy: Hello." in (product.folder / "stderr-0.log").read_text())
        model.may_prime.set()

    assert [
        each["event"]
        for each in starting.result().events
        if "ready" in each["event"] or "wake_f" in each["event"]
    ] == ["wake_finished", "ready"]


def test_the_stages_are_counted(product):
    [wake] = product.wakes("nod")

    [day] = map(json.loads, product.command("stats", "--json").stdout.splitlines())

    assert "understanding" in wake["stages_ms"]
    assert day["stages_ms_median"] == pytest.approx(wake["stages_ms"], rel=0.1, abs=1)
