"""The running product beside a real Home Assistant."""

import json

from tests.support.browser import link_in, press, visit
from tests.support.processes import wait_for
from tests.support.product import offered_in, tools_of, wakes_of
from tests.support.recordings import record
from tests.support.scripted_model import calls, says


def test_one_spoken_sentence_switches_and_asks(product, hass, model, tmp_path):
    said = "Hey Reechy, turn off the kitchen light and tell me if the front door is locked."
    audio = record(tmp_path / "said.wav", said, 2)

    [wake] = wakes_of(product.command("run", "--json", "--audio", audio, **hass.settings))

    assert wake["reply"] == "The Kitchen Light is off. Yes, the Front Door is locked."
    assert (hass.state("light.kitchen"), len(model.chats)) == ("off", 0)


def test_it_follows_changes_and_an_outage(product, hass):
    running = product.start(**hass.settings)
    hass.ask("config/entity_registry/update", entity_id="light.bed", aliases=["Moon"])
    wait_for(lambda: running.ask("Turn on the moon")["reply"] == "The Bedroom Light is on.")
    hass.ask(
        "homeassistant/expose_entity",
        assistants=["conversation"],
        entity_ids=["light.hall"],
        should_expose=False,
    )
    wait_for(lambda: "can't find" in running.ask("Turn on the hall light")["reply"])

    hass.close()
    assert (
        running.ask("Turn off the moon")["reply"]
        == "Sorry, I can't reach Home Assistant right now."
    )
    hass.start().build([], [{"id": "fan.new", "name": "Desk Fan", "state": "off"}])

    wait_for(lambda: running.ask("Turn on the desk fan")["reply"] == "The Desk Fan is on.")


def test_a_spoken_order_opens_the_garage_only_after_a_push(product, hass, simulator, tmp_path):
    said = ("Hey Reechy, open the garage.", 7, "Hey Reechy, yes please.", 2)
    running = product.start("--audio", record(tmp_path / "said.wav", *said), **hass.settings)

    assert running.next_wake()["reply"].endswith("push one of my antennas.")
    assert running.next_wake()["reply"].startswith("A spoken yes is not enough")
    assert hass.state("cover.garage") == "closed"
    simulator.push_an_antenna()

    wake = running.next_wake()
    assert (wake["source"], wake["reply"]) == ("touch", "The Garage Door is open.")
    assert hass.state("cover.garage") == "open"


def test_the_owner_taps_a_yes_and_changes_what_a_device_needs(product, hass, page):
    running = product.start("--ui", **hass.settings)
    page.goto(link_in(running))
    running.ask("Unlock the front door")
    press(page.get_by_role("alert").filter(has_text="Shall I unlock"), "Yes")
    assert running.next_wake()["reply"] == "The Front Door is unlocked."

    visit(page, "Settings")
    assert page.get_by_label("What Front Door needs").locator("option").count() == 2
    page.get_by_label("What Coffee Machine needs").select_option(label="A spoken yes")
    wait_for(lambda: running.ask("Start the coffee machine")["reply"].startswith("Shall I"))


def test_it_and_undo_do_not_reach_past_the_last_turn(product, hass):
    running = product.start(**hass.settings)
    for words in ("Add milk to the camping list", "Start the coffee machine"):
        running.ask(words)
    assert running.ask("Undo that")["reply"].startswith("I can't undo that.")
    assert "milk" in running.ask("Read the camping list")["reply"]

    running.ask("Turn it off")

    assert hass.state("switch.coffee") == "on"


def test_a_model_cannot_skip_a_question(product, hass, model):
    model.script(calls("control_home", action="unlock", target="#lock.front"), says("Unlocked."))
    running = product.start(REFLEXES=0, **hass.settings)

    wake = running.ask("Unlock the front door")

    assert (tools_of(wake), wake["reply"]) == ([], "Shall I unlock the Front Door?")
    assert hass.state("lock.front") == "locked"


def test_a_broker_that_is_not_trusted_neither_reads_nor_changes_the_home(
    product, hass, model, mosquitto
):
    product.write("shed.csv", "time,temperature\n2026-01-05 10:00,7\n")
    product.command("lake", "import", "shed.csv", "--table", "shed")
    running = product.start(MQTT_URL=mosquitto.url, **hass.settings)
    running.ask("Wake me at 7 every day")
    next_reply, before = mosquitto.subscribe(only="reply"), hass.states()

    def asked(text):
        mosquitto.publish({"event": "ask", "text": text, "id": text})
        while (message := next_reply())["request_id"] != text:
            pass
        return message["reply"]

    for text in (
        "Lock all the doors",
        "Is the back door locked?",
        "When was the bedroom window last open?",
        "What was the average bedroom temperature today?",
        "What's on my shopping list?",
        "Cancel all alarms",
    ):
        assert asked(text) == "Sorry, I only do that when I'm asked in person.", text
    assert "7" in asked("What was the highest temperature?")
    model.script(
        calls("list_iot_tables"), calls("get_table_schema", table="Bedroom Window"), says("None.")
    )
    asked("Do whatever you like")

    assert "bedroom_" not in json.dumps(model.chats[-1]["messages"][-4:])
    assert (hass.states(), len(product.stored("timers.v2.json")["timers"])) == (before, 1)


def test_good_morning_says_that_the_lists_are_out_of_reach(product):
    [wake] = product.wakes("Good morning", HA_URL="127.0.0.1:9", HA_TOKEN="any")

    assert "I can't reach your lists in Home Assistant right now." in wake["reply"]


def test_a_dry_run_changes_nothing(product, hass):
    [wake] = product.wakes("Turn off the hall light", flags=["--dry-run"], **hass.settings)

    assert (tools_of(wake), hass.state("light.hall")) == (["control_home"], "on")


def test_doctor_explains_a_wrong_address_or_token(product, hass):
    def finding(**settings):
        lines = product.command("doctor", **hass.settings | settings).stdout.splitlines()
        return next(line for line in lines if line.split()[1:2] == ["home"])

    assert "entities are exposed" in finding()
    assert "refuses HA_TOKEN" in finding(HA_TOKEN="wrong")
    assert "No Home Assistant answers at http://127.0.0.1:9" in finding(HA_URL="127.0.0.1:9")


def test_mcp_reaches_assists_tools(product, hass, model):
    hass.add_integration("mcp_server", {})
    server = {
        "url": f"{hass.url}/api/mcp/assist",
        "headers": {"Authorization": "Bearer ${HA_TOKEN}"},
    }
    product.write("mcp.json", json.dumps({"mcpServers": {"home": server}}))

    def act(chat):
        return next(name for name in offered_in(chat) if name.endswith("HassTurnOff"))

    product.wakes("Turn off the hall light", HA_TOKEN=hass.token)
    model.script(calls(act(model.chats[0]), name="Hall Light", area="", floor=""), says("Off."))
    product.wakes("Turn off the hall light", "Yes", HA_TOKEN=hass.token)

    assert hass.state("light.hall") == "off"
