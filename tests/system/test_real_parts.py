"""The whole product, on real models."""

import json
import math
import re
import shutil

import cv2
import numpy as np
import soundfile

from tests.support.processes import free_port
from tests.support.product import CHECKOUT, tools_of, wakes_of
from tests.support.recordings import record
from tests.support.services import count_swings


def nods_in(states):
    pitches = [math.degrees(state["pitch"]) for state in states]
    resting = pitches[-1]
    return count_swings([-pitch for pitch in pitches], -resting - 10, -resting + 3)


def test_a_recording_makes_the_robot_nod_and_answer(real_product, simulator, tmp_path):
    recording = record(tmp_path / "nod.wav", "Hey Reechy.", 0.8, "Nod twice.")
    real_product.command("ask", "--json", "play emotion")  # the simulator starts asleep

    with simulator.watching() as states:
        done = real_product.command("run", "--json", "--audio", recording, AUDIO_OUT="./replies")

    [wake] = wakes_of(done)
    assert (wake["source"], wake["outcome"], done.returncode) == ("voice", "answered", 0)
    assert [(tool["name"], tool["input"]) for tool in wake["tools"]] == [("nod", {"times": 2})]
    assert wake["model_calls"] == 0
    assert nods_in(states) == 2
    [reply] = (tmp_path / "replies").iterdir()
    samples, rate = soundfile.read(reply)
    assert len(samples) > 0.3 * rate
    assert np.abs(samples).max() > 0.3
    assert "could not speak" not in done.stderr


def test_a_request_through_a_microphone(product, room, tmp_path):
    running = product.start(MIC_DEV="pulse", AUDIO_OUT="pulse", **room.settings)

    room.play(record(tmp_path / "nod.wav", "Hey Reechy.", 0.8, "Nod twice.", 1))

    wake = running.next_wake()
    assert (wake["source"], tools_of(wake)) == ("voice", ["nod"])
    assert wake["first_audio_ms"] is not None


def test_a_message_plays_one_emotion_and_is_answered(product, mosquitto):
    product.settings["MQTT_URL"] = mosquitto.url
    next_state = mosquitto.subscribe()
    running = product.start()

    sent = product.command("send", '{"message":"great job team, we hit the target!"}')

    assert sent.returncode == 0
    played = [tool["name"] for tool in running.next_wake()["tools"] if tool["ok"]]
    assert played == ["play_emotion"]
    assert next_state()["trigger"] == "startup"
    assert next_state()["trigger"] == "emotion"
    reply = next_state()
    assert (reply["trigger"], reply["outcome"]) == ("reply", "answered")
    assert reply["request"] == "great job team, we hit the target!"


def test_a_vision_model_describes_the_picture(real_product, tmp_path):
    picture = np.full((480, 640, 3), 255, np.uint8)
    cv2.circle(picture, (320, 240), 150, (0, 0, 255), -1)
    cv2.imwrite(tmp_path / "view.png", picture)

    done = real_product.command(
        "ask", "--json", "What do you see?", REACHY_CAMERA="view.png", COSMOS_PORT=free_port()
    )

    [wake] = wakes_of(done)
    assert wake["tools"][0]["name"] == "look_and_describe"
    assert "red" in wake["tools"][0]["result"].lower()
    assert "red" in wake["reply"].lower()


def test_the_small_model_answers_chooses_and_remembers(real_product, tmp_path):
    (tmp_path / "tools").mkdir()
    shutil.copy(CHECKOUT / "tools/_roll_die.py", tmp_path / "tools/roll_die.py")
    running = real_product.start()
    assert "constrained tool calling" in running.log

    fact = running.ask("What is the capital of Italy?")
    assert ("Rome" in fact["reply"], fact["tools"], fact["model_calls"]) == (True, [], 1)
    assert "Madrid" in running.ask("And of Spain?")["reply"]
    rolled = running.ask("Roll a die")
    assert tools_of(rolled) == ["roll_die"]
    assert rolled["reply"]


def test_the_small_model_uses_the_tool_of_the_docs(real_product):
    example = re.search(r"```python\n(.*?)```", (CHECKOUT / "docs/skills.md").read_text(), re.S)[1]
    real_product.write("tools/plants.py", example)
    real_product.command("lake", "demo")

    question = "Does the fern need water?"
    asked, _, wake = real_product.wakes(question, "Yes", question)

    assert (tools_of(asked), asked["reply"][:7]) == ([], "Shall I")
    assert tools_of(wake) == ["needs_water"]
    assert wake["model_calls"] <= 2  # one settles a close call, and one copies the plant's name
    assert wake["reply"] == "The fern is dry, and needs water today."


def test_eval_scores_the_users_own_cases(real_product, tmp_path):
    cases = "[moves]\r\nNod twice -> nod times=2\r\nLook up -> nod\r\n[talk]\r\nHello -> none\r\n"
    (tmp_path / "mine.txt").write_text(cases, encoding="utf-8-sig")

    done = real_product.command("eval", "--json", "mine.txt")

    scores = {row["kind"]: row for row in map(json.loads, done.stdout.splitlines())}
    assert (scores["moves"]["accuracy"], scores["moves"]["model_calls"]) == (0.5, 0)
    assert (scores["talk"]["accuracy"], scores["talk"]["model_calls"]) == (1, 1)
    assert not (tmp_path / "data/sessions").exists()


# Last, as its prompt takes the place of the usual one in the model's cache.
def test_without_reflexes_the_model_chooses(real_product):
    typed = "Nod twice.\nplay emotion we won\n"
    done = real_product.command("ask", "--json", "--dry-run", typed=typed, REFLEXES=0)

    nod, emotion = wakes_of(done)
    assert [(use["name"], use["input"]) for use in nod["tools"]] == [("nod", {"times": 2})]
    assert [(use["name"], use["ok"]) for use in emotion["tools"]] == [("play_emotion", True)]
    assert (nod["model_calls"], emotion["model_calls"]) == (1, 1)
