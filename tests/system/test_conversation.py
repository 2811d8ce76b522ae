"""Talking with the running product. In the room, its microphone hears its own speaker."""

import pytest
import soundfile

from tests.support.processes import wait_for
from tests.support.product import tools_of, wakes_of
from tests.support.recordings import record
from tests.support.scripted_model import calls, says

LONG_SPEECH = "Here is a long story about a little robot on a desk. " * 15


def hearing(product, tmp_path, *files, **settings):
    flags = [("--audio", record(tmp_path / f"{n}.wav", *parts)) for n, parts in enumerate(files)]
    return wakes_of(product.command("run", "--json", *sum(flags, ()), **settings))


def test_a_wake_and_then_silence_calls_no_model(product, model, tmp_path):
    [wake] = hearing(product, tmp_path, ["Hey Reechy.", 5])

    assert (wake["outcome"], wake["model_calls"], len(model.chats)) == ("nothing_heard", 0, 0)


def test_a_question_is_followed_up_and_a_statement_is_not(product, model, tmp_path):
    model.script(says("Which room?"), says("It is warm."))

    wakes = hearing(
        product, tmp_path, ["Hey Reechy, write me a poem."], ["The kitchen."], ["Thanks."]
    )

    assert [wake["reply"] for wake in wakes] == ["Which room?", "It is warm."]
    assert "kitchen" in wakes[1]["request"].lower()
    assert not list((tmp_path / "data").rglob("*.wav"))


def test_conversation_mode_lasts_until_silence(product, tmp_path):
    files = (["Hey Reechy, good evening."], ["How are you?"], [6, "Is anyone there?"])

    wakes = hearing(product, tmp_path, *files, CONVERSATION_MODE=1, SAVE_AUDIO_DIR="kept")

    assert [wake["outcome"] for wake in wakes] == ["answered"] * 2
    assert len(list((tmp_path / "kept").glob("*.wav"))) == 2


def test_stop_halts_a_move(product, model, simulator, talk):
    model.script(calls("spin_body", degrees=160, duration=10))
    running = product.start()
    running.ask("face the front")
    running.type("you decide")

    talk(1.5, "Stop!")

    wake = running.next_wake()
    assert (wake["outcome"], tools_of(wake)) == ("interrupted", ["spin_body"])
    halted = simulator.state()["body_yaw"]
    assert 0 < halted < 2.7
    model.script(calls("nod", times=1))
    running.ask("go on")  # it would wait for a turn that still ran
    assert simulator.state()["body_yaw"] == pytest.approx(halted, abs=0.1)
    assert running.ask("face the front")["outcome"] == "answered"


def test_the_wake_phrase_halts_a_stalled_model(product, model, talk):
    model.script(says("Well", ending="stall"), says("Hello."))
    running = product.start()
    running.type("think hard")
    assert model.stalled.wait(60)

    talk("Hey Reechy, good evening.")

    assert running.next_wake()["outcome"] == "interrupted"
    assert running.next_wake()["reply"] == "Hello."


def test_a_second_wake_interrupts_a_long_reply(product, mosquitto, talk):
    # As with the robot's own card, which cancels its echo.
    running = product.start(MQTT_URL=mosquitto.url, WAKE_CHIME=1, PULSE_SINK="elsewhere")
    mosquitto.publish({"event": "say", "text": LONG_SPEECH})
    running.wait_for("wake_started")

    talk(1, "Hey Reechy, good evening.")

    first, second = running.next_wake(), running.next_wake()
    assert (first["outcome"], second["outcome"]) == ("interrupted", "answered")
    assert None not in (first["first_audio_ms"], second["first_audio_ms"])


def test_its_own_voice_never_wakes_or_stops_it(product, model, talk):
    model.script(says("Just say Hey Reachy, look left. Or say stop. Stop! That is all."))
    running = product.start()

    assert running.ask("how do I wake you?")["outcome"] == "answered"
    talk(2, "Hey Reechy, good evening.")

    assert "evening" in running.next_wake()["request"]
    assert [event["event"] for event in running.events].count("listening") == 1


def test_mute_closes_the_microphone_and_outlasts_a_restart(product, mosquitto, room, talk):
    product.settings["MQTT_URL"] = mosquitto.url
    next_state = mosquitto.subscribe()
    running = product.start()
    assert (room.recorders(), next_state()["runtime"]["muted"]) == (1, False)

    mosquitto.publish({"event": "mute"})

    assert next_state()["runtime"]["muted"]
    wait_for(lambda: room.recorders() == 0)
    running.interrupt()
    running = product.start()
    talk("Hey Reechy, can you hear me?")
    mosquitto.publish({"event": "unmute"})
    wait_for(room.recorders)
    talk("Hey Reechy, good evening.")
    assert "evening" in running.next_wake()["request"]


def test_an_unplugged_microphone_comes_back(product, room, talk):
    running = product.start()

    room.close()
    wait_for(lambda: "when it is back" in running.log)
    room.start()
    wait_for(lambda: "pulse is back" in running.log)
    talk("Hey Reechy, good evening.")

    wake = running.next_wake()
    assert "evening" in wake["request"]
    assert wake["first_audio_ms"] is not None
    assert running.log.count("when it is back") == 1


def test_a_microphone_of_exact_zeros_is_named_once(product, talk):
    running = product.start()

    findings = product.command("doctor").stdout
    wait_for(lambda: "ribbon cable" in running.log)
    talk("Hey Reechy, good evening.")

    assert "evening" in running.next_wake()["request"]
    assert running.log.count("ribbon cable") == 1
    assert "gives sound again" in running.log
    assert any(x.startswith("FAIL microphone") and "zeros" in x for x in findings.splitlines())


def test_a_reply_spoken_in_parts_is_whole(product, model, tmp_path):
    model.script(says("It is 21.", 1.0, "5 degrees. ", "That is", 2.0, " mild."))

    [wake] = wakes_of(product.command("ask", "--json", "hello", AUDIO_OUT="./replies"))

    assert wake["reply"] == "It is 21.5 degrees. That is mild."
    [reply] = (tmp_path / "replies").iterdir()
    assert 2 < soundfile.info(reply).duration < 6


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (("It is warm. ", "And"), "It is warm. Sorry, that took too long."),
        (("Okay, they want a greeting. ", "I"), "Sorry, that took too long."),
        (("<think>A greeting. ", "Then"), "Sorry, that took too long."),
    ],
)
def test_only_a_plain_sentence_is_said_before_the_end(product, model, written, said):
    model.script(says(*written, ending="stall"))

    [wake] = wakes_of(product.command("ask", "--json", "hello", WAKE_TIMEOUT_SECONDS=3))

    assert wake["reply"] == said


def test_a_game_goes_on_with_no_wake_phrase(product, model, tmp_path):
    answers = [["No, it is not."]] * 5

    wakes = hearing(product, tmp_path, ["Hey Reechy, let's play twenty questions."], *answers)

    assert [tools_of(wake) for wake in wakes] == [["play_twenty_questions"]] * 6
    assert (len({wake["reply"] for wake in wakes}), len(model.chats)) == (6, 0)


@pytest.mark.parametrize("calling", ["native", "constrained"])
def test_a_story_is_told_whole_and_acted(product, model, calling):
    story = [
        "The little fox was very sad. ",
        2.0,
        *["She ran on through the wood. "] * 20,
        "The end.",
    ]
    model.script(says(*story))

    [wake] = product.wakes("Tell me a bedtime story", TOOL_CALLING=calling)

    assert wake["reply"] == "".join(each for each in story if each != 2.0)
    assert set(tools_of(wake)) == {"play_emotion"}
    assert model.chats[0]["options"]["num_predict"] == 600
