"""The gate, on a real Home Assistant with its own groups, scenes and scripts."""

import pytest

from hey_reachy.pipeline.toolbox.gate import Asker
from hey_reachy.skills.deed import Guard
from tests.support.house import AREAS, entity
from tests.support.processes import wait_for

OWNER, PUSH, VOICE, GUEST = Asker
ENTITIES = [
    entity("light.lamp", "Floor Lamp", "living"),
    entity("lock.front", "Front Door", "hall", "locked"),
    entity("lock.hidden", "Cellar Hatch", "yard", "locked", exposed=False, part_of="Hatch"),
    entity("alarm_control_panel.house", "Security System", None, "armed_away"),
    entity("cover.garage", "Big Door", "garage", "closed", device_class="garage"),
    entity("cover.side", "Side garage door", None, "closed", device_class="shutter"),
    entity("cover.blind", "Bedroom blind", "bed", "closed"),
    entity("cover.every", "Morning shades", None, members=["cover.blind", "cover.garage"]),
    entity("cover.roller", "Roller shutter", "garage", "closed", device_class="shutter"),
    entity("button.identify", "Zq 4", "kitchen"),
    entity("cover.vague", "Motor 2", None, "closed"),
    entity("switch.opener", "Garage opener", None),
    entity("switch.buzzer", "Entrance buzzer", None),
    entity("switch.tor", "Garagentor", None),
    entity("switch.gate", "Driveway gate", None),
    entity("switch.burglar", "Burglar alarm", None, "on"),
    entity("switch.coffee", "Coffee maker", "kitchen"),
    entity("switch.plug", "Plug 2", None),
    entity("switch.relay", "Relay 7", None),
    entity("switch.socket", "Relay 8", None, device_class="outlet"),
    entity("switch.motor", "Relay 9", None, part_of="Hatch"),
    entity("switch.boost", "Relay 6", None, part_of="Espresso machine"),
    entity("switch.outdoor", "Garden things", None, members=["switch.plug", "switch.gate"]),
    entity("switch.kitchen", "Morning things", None, members=["switch.plug", "switch.coffee"]),
]
SCENES = [
    {"id": "1", "name": "Welcome", "entities": {"light.lamp": "on", "lock.front": "unlocked"}},
    {"id": "2", "name": "Lights out", "entities": {"light.lamp": "off", "lock.front": "locked"}},
    {"id": "3", "name": "Zorblax", "entities": {"light.lamp": "on"}},
    {"id": "4", "name": "Home Time", "entities": {"light.lamp": "on"}},
    {"id": "5", "name": "Tea Time", "entities": {"lock.front": "unlocked"}},
    {"name": "Cosy", "entities": {"lock.front": "unlocked"}},  # which the editor does not show
]
UNLOCK = {"action": "lock.unlock", "target": {"entity_id": "lock.front"}}
COFFEE_OFF = {"action": "switch.turn_off", "entity_id": "switch.coffee"}
STEPS = {
    "alpha": [{"if": [{"condition": "template", "value_template": "{{ 1 }}"}], "then": [UNLOCK]}],
    "bravo": [{"action": "script.alpha"}],
    "charlie": [{"action": "scene.turn_on", "target": {"entity_id": "scene.welcome"}}],
    "delta": [{"action": "lock.unlock", "target": {"area_id": "front_yard"}}],
    "echo": [{"action": "lock.unlock", "target": {"entity_id": "{{ 'lock.' ~ 'front' }}"}}],
    "foxtrot": [{"action": "{{ 'lock.' ~ 'unlock' }}", "target": {"entity_id": "lock.front"}}],
    "golf": [{"service": "homeassistant.turn_on", "data": {"entity_id": "switch.gate"}}],
    "hotel": [{"action": "rest_command.open_the_gate"}],
    "india": [{"action": "lock.lock", "target": {"entity_id": "all"}}, {"delay": 0}],
    "juliet": [{"action": "light.turn_on", "entity_id": "light.lamp"}, {"action": "script.juliet"}],
    "side_gate": [{"action": "remote.send_command", "data": {"command": "b64:x"}}],
    "open_the_barrier": [{"action": "notify.sms", "data": {"message": "1"}}],
    "lock_up": [{"action": "lock.lock", "entity_id": "lock.front"}, COFFEE_OFF],
    "lima": [{"action": "homeassistant.turn_off", "target": {"area_id": "kitchen"}}],
    "kilo": [{"action": "shell_command.zq1"}],
}
SCRIPTS = {
    name: {"alias": name.replace("_", " ").title(), "sequence": steps}
    for name, steps in STEPS.items()
}
ORDERS = {
    Guard.HAND: """Unlock the front door|Disarm the security system|Open the big door
        |Open the side garage door|Open the morning shades|Turn on the garage opener
        |Turn on the entrance buzzer|Turn on the Garagentor|Turn on the garden things
        |Turn off the burglar alarm|Turn on relay 9|Activate welcome|Activate cosy|Run alpha
        |Run bravo|Run charlie|Run delta|Run echo|Run foxtrot|Run golf|Run hotel
        |Open motor 2|Run side gate|Open the barrier|Run open the barrier
        |Open the roller shutter""",
    Guard.YES: "Turn on relay 7|Run kilo",
    Guard.NOTHING: """Turn on the coffee maker|Turn on plug 2|Open the bedroom blind
        |Turn on relay 8|Turn on relay 6|Turn on the morning things|Activate zorblax
        |Activate lights out|Run india|Run juliet|Lock the front door|Close the big door
        |Activate home time|Run lock up|Run lima""",
}


@pytest.fixture
def planning(living_in):
    return living_in(AREAS, ENTITIES, scenes=SCENES, scripts=SCRIPTS)


def devices(hass):
    ours = {each["id"] for each in ENTITIES}
    return {id: each["state"] for id, each in hass.states().items() if id in ours}


@pytest.mark.parametrize("guard", [Guard.HAND, Guard.YES])
def test_what_is_asked_about_and_what_a_guest_is_refused(planning, running_hass, guard):
    before = devices(running_hass)
    for order in map(str.strip, ORDERS[guard].split("|")):
        said = planning.reply(order, by=VOICE)
        assert said.startswith("Shall I") and ("antennas" in said) == (guard == Guard.HAND), order
        assert "in person" in planning.reply(order, by=GUEST)
        if guard == Guard.HAND:
            assert "not enough" in planning.reply(order, "Yes", by=VOICE)

    assert devices(running_hass) == before


def test_what_is_harmless_runs_at_once(planning):
    for order in map(str.strip, ORDERS[Guard.NOTHING].split("|")):
        said = planning.reply(order, by=VOICE)
        assert [use.kind for use in planning.uses] == ["home_changed"], (order, said)


def test_the_question_names_what_a_scene_hides_and_a_typed_yes_runs_it(planning, running_hass):
    assert "which also works Front Door" in planning.reply("Activate welcome")

    planning.reply((VOICE, "Activate welcome"), (OWNER, "Yes"))

    wait_for(lambda: running_hass.state("lock.front") == "unlocked")


def test_each_of_two_doors_gets_its_question(planning, running_hass):
    said = planning.reply("Unlock the front door and open the big door", (PUSH, "Yes"))

    assert said.startswith(
        "The Front Door is unlocked. Shall I open the Big Door? To say yes, push"
    )
    assert running_hass.state("cover.garage") == "closed"


def test_always_ends_a_doubt_and_never_frees_a_lock(planning):
    assert planning.reply("Turn on relay 7", "Always", by=VOICE).endswith("about that again.")
    assert planning.reply("Turn off relay 7", by=VOICE) == "The Relay 7 is off."
    assert "not enough" in planning.reply("Turn on the garage opener", "Always", by=VOICE)
    assert planning.reply("Unlock the front door", "Always").endswith("each time.")
    assert planning.reply("Unlock the front door", by=VOICE).endswith("antennas.")


def test_the_owner_may_allow_a_spoken_yes_for_one_device(planning):
    [lock] = (each for each in planning.reach.all_things() if each.id == "lock.front")
    planning.choices.choose(lock, Guard.YES)

    assert planning.reply("Unlock the front door", "Yes", by=VOICE) == "The Front Door is unlocked."
    assert "not enough" in planning.reply("Open the big door", "Yes", by=VOICE)


def test_a_devices_action_and_a_script_that_was_just_edited_are_followed(planning, running_hass):
    hatch = running_hass.ask("config/entity_registry/get", entity_id="lock.hidden")
    step = {"domain": "lock", "type": "unlock", "device_id": hatch["device_id"]}
    assert planning.reply("Run india").startswith("I've sent")

    edited = {"alias": "India", "sequence": [step | {"entity_id": hatch["id"]}]}
    running_hass.rest("api/config/script/config/india", edited)

    wait_for(lambda: "Cellar Hatch" in planning.reply("Run india"))
    assert running_hass.state("lock.hidden") == "locked"


def test_a_helper_and_an_old_style_group_are_judged_too(shared, planning, running_hass):
    helper = running_hass.ask("input_boolean/create", name="Barrier opener")
    group = {"object_id": "evening", "name": "Evening lamps", "entities": ["switch.gate"]}
    running_hass.rest("api/services/group/set", group)
    ids = [f"input_boolean.{helper['id']}", "group.evening"]
    running_hass.ask(
        "homeassistant/expose_entity",
        assistants=["conversation"],
        entity_ids=ids,
        should_expose=True,
    )
    shared[0].read()
    try:
        said = [
            planning.reply(f"Turn on the {e}", by=VOICE)
            for e in ("barrier opener", "evening lamps")
        ]
    finally:
        running_hass.ask("input_boolean/delete", input_boolean_id=helper["id"])
        running_hass.rest("api/services/group/remove", {"object_id": "evening"})

    assert [each.endswith("antennas.") for each in said] == [True, True]
