"""The weather, a calendar, players and orders for later, on a real Home Assistant."""

from datetime import date, timedelta

import httpx

from hey_reachy.pipeline.toolbox.gate import Asker
from tests.support.processes import wait_for

AREAS = [{"id": "kitchen", "name": "Kitchen"}, {"id": "living", "name": "Living room"}]
SPEAKER = {"id": "media_player.kitchen", "name": "Kitchen speaker", "area": "kitchen"}
FAN = {"id": "fan.desk", "name": "Desk fan", "area": "living", "state": "off"}
LOCK = {"id": "lock.front", "name": "Front door", "state": "locked"}


def test_its_weather_needs_no_set_up(living_in):
    robot = living_in(AREAS, [{"id": "weather.home", "name": "Home", "exposed": False}])
    day = f"{date.today() + timedelta(days=2):%A}"

    assert robot.reply("what's the weather").startswith("It's 5 degrees and cloudy.")
    assert robot.reply(f"will it snow on {day} afternoon").startswith(f"On {day},")
    assert "between -5 and 0 degrees" in robot.reply(f"how cold will it be on {day}")
    assert "name your town" in robot.reply("what's the weather in Leeds")


def test_a_room_plays_through_its_own_search(living_in, running_hass):
    robot = living_in(AREAS, [SPEAKER])

    assert robot.reply("play Metallica in the kitchen") == "Sorry, I can't find Metallica."
    assert running_hass.state(SPEAKER["id"]) == "off"
    reply = robot.reply("play Nina Simone in the kitchen for ten minutes")
    assert reply.startswith("Playing Nina Simone on the Kitchen speaker. I'll pause")
    assert running_hass.states()[SPEAKER["id"]]["attributes"]["media_content_id"] == "library://1"


def test_an_announcement_reaches_the_other_speakers(living_in, running_hass):
    robot = living_in(AREAS, [SPEAKER, {"id": "tts.mouth", "name": "Mouth"}])

    assert robot.reply("announce that dinner is ready") == "Dinner is ready."

    wait_for(lambda: running_hass.state(SPEAKER["id"]) == "playing")


def test_an_order_waits_or_lasts_also_after_a_question(living_in, running_hass):
    robot = living_in(AREAS, [FAN, LOCK])

    def stored():
        timers = robot.timers.all()
        robot.timers.replace(timers, [])
        return [(e.seconds, *call.arguments.values()) for e in timers for call in e.calls]

    stored()  # other tests share this robot
    robot.reply("turn on the fan in ten minutes")
    assert (stored(), running_hass.state(FAN["id"])) == ([(600, "on", "#fan.desk")], "off")
    robot.reply("turn the fan on for half an hour")
    assert (stored(), running_hass.state(FAN["id"])) == ([(1800, "off", "#fan.desk")], "on")
    robot.reply("turn on the jacuzzi for half an hour")
    robot.reply("unlock the front door in ten minutes", "yes", by=Asker.VOICE)
    robot.reply("unlock the front door for ten minutes", "no")
    assert (stored(), running_hass.state(LOCK["id"])) == ([], "locked")
    robot.reply("unlock the front door for ten minutes", "yes")
    assert (stored(), running_hass.state(LOCK["id"])) == (
        [(600, "lock", "#lock.front")],
        "unlocked",
    )


def test_its_calendar_takes_the_events(living_in, running_hass):
    made = running_hass.add_integration("local_calendar", {"calendar_name": "Family"})
    try:
        wait_for(lambda: "calendar.family" in running_hass.states())
        robot, day = living_in(AREAS, []), f"{date.today() + timedelta(days=3):%A}"
        robot.reply(f"put the dentist in my calendar on {day} at 3 pm")
        robot.reply(f"add yoga every {day} at 6 pm to my calendar", "move yoga to 7 in my calendar")
        told = robot.reply(f"what's in my calendar on {day}")
        assert told.endswith("you have the dentist at 3:00 PM and yoga at 7:00 PM.")

        robot.reply("cancel my dentist appointment", "yes", "delete yoga from my calendar", "yes")

        assert robot.reply("what's in my calendar") == "You have nothing in your calendar."
        assert not (robot.folder / "calendar.ics").exists()
    finally:
        entry = f"{running_hass.url}/api/config/config_entries/entry/{made['result']['entry_id']}"
        httpx.delete(entry, headers={"Authorization": f"Bearer {running_hass.token}"})
