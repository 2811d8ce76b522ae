"""Music, orders for later and the page's cards, in the whole product."""

import json
import time

import numpy as np
import soundfile
from playwright.sync_api import expect

from tests.support.browser import card, link_in, press, visit
from tests.support.processes import wait_for
from tests.support.product import tools_of
from tests.support.sources import drums, encoded, feed


def test_it_answers_over_music_which_comes_back_until_a_bare_stop(product, net, room, talk):
    net.files["/live"] = encoded(drums(120, 100))
    sources = {name.upper(): url for name, url in net.settings.items()}
    running = product.start(WEATHER_TOWN="Leeds", INTERNET_RADIO=1, **sources)
    assert running.ask("Put Radio 4 on")["reply"] == "Playing BBC Radio 4."
    wait_for(room.players)

    talk("Hey Reechy, what's the weather tomorrow?")

    wake = running.next_wake()
    assert (wake["source"], tools_of(wake)) == ("voice", ["get_weather"])
    assert "degrees" in wake["reply"]
    wait_for(room.players)
    assert running.ask("What's this song?")["reply"] == "This is BBC Radio 4."
    wait_for(room.players)

    talk("Stop!", 1.2, "Stop!", 2)

    assert running.ask("What's this song?")["reply"] == "I'm not playing anything."


def test_it_dances_while_the_music_plays(product, net, room, simulator):
    net.files["/live"] = encoded(drums(120, 100))
    sources = {"INTERNET_RADIO": 1, "RADIO_BROWSER_URL": net.url}
    running = product.start(AUDIO_OUT="pulse", BREATHING=0, **sources, **room.settings)
    running.ask("Put Radio 4 on")

    running.type("Do the simple nod dance")

    wait_for(lambda: abs(simulator.state()["pitch"]) > 0.15 and room.players())
    running.type("Stop")
    assert running.next_wake()["outcome"] == "interrupted"


def test_an_order_outlasts_a_restart_and_an_overdue_one_is_only_told(product):
    product.wakes("Add milk to the list in ten minutes", "Add eggs to the list in ten minutes")
    stored = product.stored("timers.v2.json")
    for timer, late in zip(stored["timers"], (-1, 3000), strict=True):
        timer |= dict.fromkeys(("due", "first_due"), time.time() - late) | {"steady": None}
    product.write("data/timers.v2.json", json.dumps(stored))

    running = product.start()

    wakes = {tuple(tools_of(e)): e["reply"] for e in (running.next_wake(), running.next_wake())}
    assert "milk" in wakes["add_to_list",]
    assert wakes[()].startswith("I missed your order to add eggs")
    assert "eggs" not in running.ask("Read my shopping list")["reply"]


def test_do_not_disturb_silences_all_but_alarms_and_answers(product, mosquitto, tmp_path):
    def is_audible(wake):
        assert wake["outcome"] == "answered"
        return np.abs(soundfile.read(max((tmp_path / "replies").glob("*.wav")))[0]).max() > 0.1

    product.wakes("Do not disturb for two hours")
    running = product.start(MQTT_URL=mosquitto.url, AUDIO_OUT=tmp_path / "replies")

    mosquitto.publish({"event": "say", "text": "The build passed."})
    assert not is_audible(running.next_wake())
    assert is_audible(running.ask("Remind me in 1 second to stir"))
    assert is_audible(running.next_wake())
    running.ask("Turn off do not disturb")
    mosquitto.publish({"event": "say", "text": "The build passed."})
    assert is_audible(running.next_wake())


def test_each_job_has_its_place_on_the_page(product, net, page):
    net.files["/news"] = feed("Town News", [("1 < 2 & other sums", "", 0)])
    sources = {name.upper(): url for name, url in net.settings.items()}
    running = product.start("--ui", WEATHER_TOWN="Leeds", NEWS_FEEDS=f"{net.url}/news", **sources)
    running.ask("Tell Sam that the dog has been fed")
    page.goto(link_in(running))
    visit(page, "Today")
    page.get_by_label("A new event").fill("Choir")
    page.get_by_label("When it is").fill("tomorrow at 3 pm")
    press(page, "Add the event")

    shown = {"Weather": "degrees", "News": "1 < 2 & other sums", "Music": "Nothing is playing."}
    for title, text in (shown | {"Messages": "For Sam", "Calendar": "Choir at 3:00 PM"}).items():
        expect(card(page, title)).to_contain_text(text)

    visit(page, "Timers")
    page.get_by_label("When I say").fill("Party time")
    page.get_by_label("Do this").fill("order a pizza")
    press(page, "Save the routine")
    expect(card(page, "Routines")).to_contain_text("I cannot make a routine")
    page.get_by_label("Do this").fill("nod")
    press(page, "Save the routine")
    expect(card(page, "Routines")).to_contain_text("Party time: nod")
    assert tools_of(running.ask("Party time!")) == ["nod"]
