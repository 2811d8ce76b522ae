"""The running product beside a real Home Assistant."""

import json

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


def test_neither_a_model_nor_the_broker_can_skip_a_confirmation(product, hass, model, mosquitto):
    forged = calls("control_home", action="unlock", target="!lock.front")
    model.script(forged, says("I could not."))
    running = product.start(MQTT_URL=mosquitto.url, REFLEXES=0, **hass.settings)

    assert tools_of(running.ask("Unlock the front door")) == ["control_home"]
    model.script(calls("control_home", action="unlock", target="front door"), says("No."))
    for text in ("Unlock the front door", "Yes"):
        mosquitto.publish({"event": "ask", "text": text})
        running.next_wake()

    assert hass.state("lock.front") == "locked"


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
