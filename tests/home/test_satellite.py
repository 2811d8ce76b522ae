"""A real Home Assistant adds the running product as an ESPHome device."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from hey_reachy.abilities.messages.speakers import announce_around
from tests.support.processes import wait_for
from tests.support.recordings import record
from tests.support.stand_ins import serving


@pytest.fixture
def joined(product, hass, satellite, talk):
    hass.build(
        [], [{"id": f"{kind}.made_up", "name": kind, "state": ""} for kind in ("stt", "tts")]
    )
    engines = {"stt_engine": "stt.made_up", "tts_engine": "tts.made_up"}
    engines |= {"conversation_engine": "conversation.home_assistant"}
    languages = {f"{part}language": "en" for part in ("", "stt_", "tts_", "conversation_")}
    unset = dict.fromkeys(("tts_voice", "wake_word_entity", "wake_word_id"))
    made = hass.ask("assist_pipeline/pipeline/create", name="Test", **engines, **languages, **unset)
    hass.ask("assist_pipeline/pipeline/set_preferred", pipeline_id=made["id"])
    running, (host, port, key) = product.start(), satellite
    step = hass.add_integration("esphome", {"host": host, "port": port}, {"noise_psk": key})
    assert step["type"] == "create_entry"
    wait_for(lambda: entity(hass, "assist_satellite")["state"] == "idle")
    yield running
    hass.ask("config_entries/disable", entry_id=step["result"]["entry_id"], disabled_by="user")
    httpx.delete(
        f"{hass.url}/api/config/config_entries/entry/{step['result']['entry_id']}",
        headers={"Authorization": f"Bearer {hass.token}"},
    )


def entity(hass, domain):
    found = (each for name, each in hass.states().items() if name.startswith(f"{domain}.reachy"))
    return next(found, {"state": None})


def call(hass, service, query="", **data):
    target = entity(hass, service.partition("/")[0])["entity_id"]
    return hass.rest(f"api/services/{service}{query}", {"entity_id": target, **data})


def test_another_robots_announcement_is_spoken_here(joined, hass, shared):
    shared[0].read()

    assert announce_around(shared[0], "Dinner is ready.", "Another robot")

    assert joined.next_wake()["reply"] == "Dinner is ready."


def test_an_automation_announces_and_sets_the_volume(joined, hass, product):
    call(hass, "assist_satellite/announce", message="Dinner is ready.")
    wake = joined.next_wake()
    assert (wake["source"], wake["outcome"], wake["reply"]) == (
        "home",
        "answered",
        "Dinner is ready.",
    )

    call(hass, "media_player/volume_set", volume_level=0.3)
    assert "30" in joined.ask("What is your volume?")["reply"]
    joined.ask("Set your volume to 70 percent")
    wait_for(lambda: entity(hass, "media_player")["attributes"]["volume_level"] == 0.7)
    assert not [line for line in joined.problems if "atellite" in line]


def test_a_long_sound_streams_and_pauses_for_a_request(joined, hass, room, tmp_path):
    with serving(lambda request: request.reply(record(tmp_path / "a.wav", 90).read_bytes())) as url:
        call(hass, "media_player/play_media", media_content_id=url, media_content_type="music")
        wait_for(lambda: entity(hass, "media_player")["state"] == "playing" and room.players())

        assert joined.ask("What is your volume?")["first_audio_ms"]
        wait_for(room.players)
        joined.ask("Stop")

        wait_for(lambda: entity(hass, "media_player")["state"] == "idle" and not room.players())
    assert not [line for line in joined.problems if "sound" in line]


def test_an_automation_gets_the_answer_to_its_question_and_the_robot_does_not_act(
    joined, hass, talk
):
    question = {"question": "Shall I lock up?", "answers": [{"id": "lock", "sentences": ["yes"]}]}
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(
            call, hass, "assist_satellite/ask_question", "?return_response", **question
        )
        joined.wait_for("listening")
        talk("Yes, and nod twice.")
        assert asked.result()["service_response"]["id"] == "lock"
    assert joined.ask("What is your volume?")["source"] == "text"

    with pytest.raises(httpx.HTTPStatusError):  # nobody answers
        call(hass, "assist_satellite/ask_question", "?return_response", **question)
    assert entity(hass, "assist_satellite")["state"] == "idle"
