"""Questions back, bans and honest replies in the running product, with both kinds of model."""

import json

import pytest

from tests.support.product import tools_of
from tests.support.scripted_model import calls, says
from tests.support.services import McpLamp

FEEDER = """
    from strands import tool

    @tool
    def feed_cat(grams: int) -> str:
        '''Feed the cat.'''
        print(grams, file=open("fed.txt", "a"))
        return f"The cat got {grams} grams."
"""


def test_a_dropped_in_tool_is_asked_about_and_explained_with_no_model(product, model):
    product.write("tools/cat.py", FEEDER)
    product.settings["TOOL_CALLING"] = "constrained"

    explained = product.command("explain", "Give the cat 50 grams")
    assert explained.stdout.startswith('stage: reader\n1. call feed_cat {"grams": 50}\nread: order')
    assert not (product.folder / "fed.txt").exists()

    [asked] = product.wakes("Feed the cat.")
    wakes = product.wakes(
        "Thirty.",
        "Don't feed the cat.",
        "Did anyone feed the cat?",
        "Feed the cat.",
        "Never mind.",
        "What time is it?",
    )

    assert [wake["reply"] for wake in (asked, *wakes[:3])] == [
        "How many grams?",
        "The cat got 30 grams.",
        "All right, I won't.",
        "Sorry, I don't know that.",
    ]
    assert ((product.folder / "fed.txt").read_text(), list(model.chats)) == ("30\n", [])


def test_a_large_model_cannot_act_unasked_or_claim_what_it_did_not_do(product, model):
    product.write("tools/cat.py", FEEDER)
    feed = calls("feed_cat", grams=20)
    model.script(
        feed,
        says("Fine."),
        feed,
        says("I've fed her."),
        feed,
        says("Your flight is booked."),
        says("Peanuts."),
    )

    ban, past, hint, cancel, allergy = product.wakes(
        "Don't feed the cat.",
        "Did anyone feed the cat?",
        "The cat looks hungry.",
        "Book me a flight to Rome.",
        "What is my daughter allergic to?",
    )

    assert not (product.folder / "fed.txt").exists()
    assert (ban["reply"], past["reply"][:5]) == ("Fine.", "Sorry")
    assert hint["reply"] == "Shall I feed the cat: grams 20?"
    assert (cancel["reply"], allergy["reply"]) == (
        "Sorry, I can't do that.",
        "Sorry, I don't know that.",
    )


@pytest.mark.parametrize("calling", ["constrained", "native"])
def test_what_an_mcp_server_calls_destructive_is_confirmed(product, model, calling):
    program, script = McpLamp.PROGRAM
    product.write(
        "mcp.json", json.dumps({"mcpServers": {"desk": {"command": program, "args": [script]}}})
    )
    model.afterwards = calls("desk__erase_schedule") if calling == "native" else says("Good.")
    order = "Erase the lamp's schedule."

    wakes = product.wakes(
        order,
        "No.",
        order,
        "Yes.",
        order,
        "Never mind.",
        "Yes.",
        TOOL_CALLING=calling,
        SESSION_MEMORY=0,
    )

    assert wakes[0]["reply"] == "Shall I erase the lamp's schedule?"
    assert [tools_of(wake) for wake in wakes] == [[], [], [], ["desk__erase_schedule"], [], [], []]


def test_stop_the_volume_and_mute_work_in_every_profile(product):
    product.write(
        "data/user_personalities/bare/profile.md",
        "+++\nschema_version = 1\ndefault_tools = []\n+++\nHi.",
    )

    stop, volume, mute, nod = product.wakes(
        "Stop.", "Volume 30.", "Mute.", "Nod.", flags=["--profile", "bare"]
    )

    assert (stop["outcome"], volume["reply"]) == ("answered", "The volume is 30 percent.")
    assert (tools_of(mute), tools_of(nod)) == (["mute_microphone"], [])
    assert (product.folder / "data/muted").exists()
    assert product.wakes("Unmute.")[0]["reply"] == "I'm listening again."
    assert not (product.folder / "data/muted").exists()


def test_a_guest_can_neither_unmute_nor_answer_for_the_room(product, model, mosquitto):
    product.write("tools/cat.py", FEEDER)
    running = product.start(MQTT_URL=mosquitto.url, TOOL_CALLING="constrained")
    running.ask("Mute.")
    running.ask("Feed the cat.")

    for text in ("Ninety.", "Unmute."):
        mosquitto.publish({"event": "ask", "text": text})
        running.next_wake()

    assert not (product.folder / "fed.txt").exists()
    assert (product.folder / "data/muted").exists()
