"""Sentences, and what they do to a real Home Assistant. The robot is in the living room."""

import pytest

from hey_reachy.links.home_assistant.client import Client, HomeUnavailable
from hey_reachy.links.home_assistant.settings import HomeSettings
from hey_reachy.pipeline.wake.hooks import hoped_reply
from tests.support.house import AREAS, entity
from tests.support.processes import wait_for

# After the bar: each entity that changes, by the end of its id, with its new state.
ORDERS = """
Turn off the kitchen light|kitchen=off
Turn off the kitchen lights|kitchen=off counter=off
Kitchen lights off and bedroom light on|kitchen=off counter=off light.bed=on
Turn on the bedroom light and turn the hall light off|light.bed=on hall=off
Turn off the kitchen and hall lights|kitchen=off counter=off hall=off
Turn on the lights|ceiling=on lamp=on
Switch the lamp on, please|lamp=on
Turn on the lights upstairs|light.bed=on guest=on blue=on
Turn on the light in the guest bedroom|guest=on
Turn on the blue room light|blue=on
Turn off all the lights except the hall|kitchen=off counter=off
Turn off everything in the kitchen|kitchen=off counter=off media_player.kitchen=off
Lounge lights on|ceiling=on lamp=on
Set the kitchen light to 40%|kitchen=on
Dim the hall light|hall=on
Make the lamp red|lamp=on
Put the lamp on white at sixty percent|lamp=on
Turn on the lamp and dim it to 20 percent|lamp=on
It's dark in here, could you put the lights on?|ceiling=on lamp=on
Turn on the bedroom light, no, the guest bedroom|guest=on
Start the coffee machine|coffee=on
Turn on the fan|fan.bed=on
Lock the back door|back=locked
Lock all the doors|back=locked
Unlock the front door|
Unlock the front door / Yes|front=unlocked
Unlock the front door / No|
Unlock the door / The front door|
Open the garage|
Open the garage / Yes please|cover.garage=open
Open the curtains|cover.living=open
The vacuum's idle, start it|rosie=cleaning
Set it to 21 / Turn off the hall light|hall=off
Close the bedroom blinds halfway|cover.bed=open
Water the front yard / Yes|yard=open
Start the vacuum|rosie=cleaning
Send Rosie back to the dock|rosie=returning
Set the thermostat to 22 degrees|house=heat
Turn the heating up|house=heat
Pause the music|media_player.kitchen=paused
Skip this song|media_player.kitchen=playing
Skip the song on kitchen speaker|media_player.kitchen=playing
Turn the volume down|
Turn on the telly / Turn the volume down|tv=playing
Turn on the telly|tv=playing
Set the kitchen speaker volume to 20|media_player.kitchen=playing
Don't turn on the bedroom light|
Did I turn on the bedroom light?|
Mum said turn on the bedroom light|
What if I turned off the kitchen light?|
Turn on the bedroom light at seven|
Turn off the kitchen light when I leave|
Turn on the bedroom light for five minutes|light.bed=on
The bedroom light is on|
Turn on the attic light|
Turn on the cellar light|
Turn on the light in the attic|
Turn on the bedroom 2 light|
Turn on the kitchen fan|
Turn off the kitchen light and the attic light|
Play jazz in the living room|
Set the kitchen light to 150%|
Open the garage / Yes / Turn it down|cover.garage=open
Is the garage open? / Turn it down a bit in the kitchen|media_player.kitchen=playing
Is the hall light on? / Turn it on in the guest bedroom|guest=on
Turn off the hall light and the counter light / Turn both on|hall=on counter=on
Turn on the coffee machine / Is the oven on? / Turn it off|coffee=on
Is the oven on? / Turn it off / The hall light|hall=off
Turn on both lights|
turn off the kitchen lights in ten minutes|
put the fan on for half an hour|fan.bed=on
more light please / Yes|ceiling=on lamp=on
Which lights are on? / Turn them off except the hall|kitchen=off counter=off
"""


@pytest.mark.parametrize("row", ORDERS.strip().splitlines())
def test_only_what_was_asked_changes(planning, hass, row):
    talk, changes = row.split("|")
    before = hass.states()

    reply = planning.reply(*talk.split(" / "))

    changed = [f"{id}={now['state']}" for id, now in hass.states().items() if now != before[id]]
    assert len(changed) == len(changes.split()), (reply, changed)
    assert all(any(each.endswith(end) for each in changed) for end in changes.split()), changed


@pytest.mark.parametrize(
    ("talk", "reply"),
    [
        ("Turn off the kitchen light", "The Kitchen Light is off."),
        ("Turn on the kitchen light", "The Kitchen Light is already on."),
        ("Turn on the garage light", "The Garage Light is still off."),
        ("Set the hall light to 40 percent", "The Hall Light is on, at 40%."),
        ("Turn the hall light down by 10%", "The Hall Light is on, at 90%."),
        ("Turn on the attic light", "I can't find any attic light in your home."),
        ("Make the hall light red", "Sorry, I can't do that with the hall light."),
        ("Unlock the door", "Which one: Front Door or Back Door Lock?"),
        ("Unlock the front door", "Shall I unlock the Front Door?"),
        ("Is the garage shut?", "Yes, the Garage Door is closed."),
        ("Tell me if the back door is locked", "No, the Back Door Lock is unlocked."),
        ("Are all the doors locked?", "No, the Back Door Lock is unlocked."),
        ("Did I leave the hall light on?", "Yes, the Hall Light is on."),
        ("Are any windows open?", "Yes, the Bedroom Window is open."),
        ("Are any lights on upstairs?", "No, none is on."),
        ("Which lights are on?", "The Kitchen Light, the Counter Light and the Hall Light are on."),
        ("Is the attic light on?", "I can't find any attic light in your home."),
        ("How warm is it in the bedroom?", "The Bedroom Temperature is 18.5 °C."),
        (
            "What is the thermostat set to?",
            "The Thermostat is heating, set to 20 degrees, with the room at 19 degrees.",
        ),
        ("Is the hall light on? / Turn it off", "The Hall Light is off."),
        ("What is a light?", "Talk"),
    ],
)
def test_it_says_what_is_so(planning, talk, reply):
    assert planning.reply(*talk.split(" / ")) == reply


def test_a_list_with_a_twin_is_one_list(planning, hass):
    planning.reply("Add milk and eggs to the shopping list", "Tick off the milk on my list")
    planning.reply("Add homework to my personal tasks", "Put the bins on my to-do list")

    assert (hass.state("todo.shopping"), hass.state("todo.tasks")) == ("1", "2")
    assert planning.reply("What's on my shopping list?") == "Your shopping list has eggs."
    assert not list(planning.folder.glob("lists*"))


def summaries(hass):
    asked = {"entity_id": "todo.shopping"}
    found = hass.rest("api/services/todo/get_items?return_response", asked)["service_response"]
    return [(each["summary"], each["status"][:5]) for each in found["todo.shopping"]["items"]]


def add_there(hass, *items):
    for item in items:
        hass.rest("api/services/todo/add_item", {"entity_id": "todo.shopping", "item": item})


def test_undo_leaves_what_others_have_put_on_a_twin(planning, hass):
    planning.reply("Add milk to the shopping list")
    add_there(hass, "eggs", "milk")

    assert planning.reply("Undo that") == "I've taken milk off your shopping list again."
    assert summaries(hass) == [("eggs", "needs"), ("milk", "needs")]


def test_the_open_item_is_ticked_and_not_an_old_one_of_its_name(planning, hass):
    planning.reply("Add milk to the shopping list", "Tick milk off the shopping list")
    add_there(hass, "milk")

    planning.reply("Take milk off the shopping list")
    assert summaries(hass) == [("milk", "compl")]
    planning.reply("Undo that", "Tick milk off the shopping list")
    assert summaries(hass) == [("milk", "compl")] * 2


PLACES = [*AREAS, {"id": "lounge", "name": "Lounge"}]
MORE = [
    entity("light.a", "Desk Lamp", "bed"),
    entity("light.b", "Desk Lamp", "bed"),
    entity("light.zoe", "Zoë's Lantern", "guest"),
    entity("light.channel", "Worktop", "kitchen", "on", part_of="Relay", channel="Channel 1"),
    entity("media_player.lounge", "Big Speaker", "lounge", "playing"),
    entity("media_player.living", "Small Speaker", "living", "playing"),
    entity("climate.both", "Thermostat", "hall", "heat_cool"),
    entity("climate.one", "Radiator", "bed"),
    entity("alarm_control_panel.house", "Security System", None, "disarmed", needs_a_code=True),
    entity("water_heater.tank", "Water Heater", None),
    entity("lawn_mower.bob", "Mower", "yard"),
    entity("button.feeder", "Cat Feeder", "kitchen"),
    entity("lock.latch", "Front Door", "hall", "locked", features=1),
    entity("lock.plain", "Shed Lock", "yard", "locked"),
    entity("cover.blind", "Blind", "bed", "open", device_class="blind"),
]


@pytest.mark.parametrize(
    ("talk", "reply"),
    [
        (
            "Turn on the desk lamp",
            "Which one: first Bedroom Desk Lamp or second Bedroom Desk Lamp?",
        ),
        ("Turn on the desk lamp / The second one", "The Desk Lamp is on."),
        ("Turn on Zoe's lantern", "The Zoë's Lantern is on."),
        ("Kitchen lights off", "Worktop is off."),
        ("Pause the music in the lounge", "The Big Speaker is paused."),
        ("Pause the music in the living room", "The Small Speaker is paused."),
        ("Set the hall thermostat to 21", "heating below 19 degrees, cooling above 23 degrees"),
        ("Turn the hall thermostat down", "heating below 17 degrees, cooling above 21 degrees"),
        ("Set the radiator to 70 degrees Fahrenheit", "set to 21 degrees"),
        ("Set the radiator to 22°C", "set to 22 degrees"),
        ("Arm the security system", "still disarmed. Home Assistant says: Arming requires a code"),
        ("Turn on the water heater", "The Water Heater is electric."),
        ("Set the water heater to 55 degrees", "set to 55 degrees"),
        ("Start the mower", "The Mower is mowing."),
        ("Press the cat feeder", "I've sent that to the Cat Feeder."),
        ("Open the front door", "Shall I open the Front Door?"),
        ("Open the front door / Yes", "The Front Door is open."),
        ("Open the shed lock", "Sorry, I can't do that with the shed lock."),
        ("Stop the blind", "Sorry, I can't do that with the blind."),
    ],
)
def test_devices_as_home_assistant_has_them(living_in, talk, reply):
    assert reply in living_in(PLACES, MORE).reply(*talk.split(" / "))


def test_celsius_is_converted_for_a_home_in_fahrenheit(living_in, running_hass):
    running_hass.ask("config/core/update", unit_system="us_customary")
    try:
        said = living_in(PLACES, MORE).reply("Set the radiator to 21 Celsius")
    finally:
        running_hass.ask("config/core/update", unit_system="metric")

    assert "set to 70 degrees" in said


def test_a_refused_token_is_sent_only_once(hass):
    def refusals():
        return hass.log.count("invalid authentication")

    client, before = Client(HomeSettings(ha_url=hass.url, ha_token="wrong")), refusals()
    for _ in range(3):
        with pytest.raises(HomeUnavailable, match="refuses HA_TOKEN"), client.socket():
            pass

    assert wait_for(lambda: refusals() - before) == 1


def test_a_plan_holds_the_entity_and_the_quantity(planning):
    [call] = planning.plan("Set the hall light to 40%").steps

    assert [each.id for each in call.values.found.entities] == ["light.hall"]
    assert (call.values.value.number, call.values.value.unit) == (40, "percent")


@pytest.mark.parametrize("words", ["turn on the floor lamp", "turn off the kitchen light"])
def test_the_reply_to_an_order_is_known_before_it_is_carried_out(planning, words):
    hoped = hoped_reply(planning.plan(words), planning.skills)

    assert planning.reply(words) == hoped  # it would say "already", had the first done it
