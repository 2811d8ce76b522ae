import asyncio
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from hey_reachy.devices.ears.audio import SoundClock
from hey_reachy.devices.voice.sound import Volume, chime
from hey_reachy.devices.voice.speech import Reply, Voice
from hey_reachy.pipeline.queue.request import SpokenTurn
from hey_reachy.pipeline.wake.hooks import hoped_reply, may_answer_a_pause
from hey_reachy.pipeline.wake.replies import EarlySpeech
from hey_reachy.skills.plan import Call, Plan, Say, Talk
from hey_reachy.skills.skill import BUILT_IN
from tests.support.planning import Planning
from tests.support.processes import wait_for


@pytest.mark.parametrize("is_withdrawn", [True, False])
def test_a_turn_is_settled_once(is_withdrawn):
    turn, told = SpokenTurn(is_open=True), []
    turn.when_over(lambda: told.append(1))
    assert not told

    assert turn.withdraw() if is_withdrawn else turn.end()

    assert (turn.end(), turn.withdraw(), turn.wait()) == (
        not is_withdrawn,
        is_withdrawn,
        not is_withdrawn,
    )
    turn.when_over(lambda: told.append(2))
    assert told == ([] if is_withdrawn else [1, 2])


@pytest.mark.parametrize(
    ("plan", "is_whole", "is_quick"),
    [
        (Plan("sentences", (Call("nod"), Say("It is noon."))), False, True),
        (Plan("sentences", (Call("nod"), Call("unlock"))), True, False),
        (Plan("sentences", (Call("weather"),)), True, False),
        (Plan("reader", (Call("nod"),)), False, False),
        (Plan("reader", (Call("nod"),)), True, True),
        (Plan("reader", (Say("Sorry, I can't do that."),)), True, False),
        (Plan("model", (Talk("why"),)), True, False),
    ],
)
def test_only_a_whole_and_harmless_request_is_answered_in_a_pause(plan, is_whole, is_quick):
    kinds = {
        "nod": (BUILT_IN, "moves"),
        "unlock": (BUILT_IN, "changes"),
        "weather": ("a.py", "reads"),
    }
    skills = {name: SimpleNamespace(origin=o, effect=e) for name, (o, e) in kinds.items()}

    assert may_answer_a_pause(plan, skills, is_whole=is_whole) == is_quick


def test_the_end_of_speech_is_timed_by_the_sound_when_the_listener_is_behind(monkeypatch):
    clock = SoundClock()
    for now in (101.0, 102.0, 104.5, 104.5):  # the third second of sound waited
        monkeypatch.setattr("time.monotonic", lambda now=now: now)
        clock.count(np.zeros(16_000))

    assert clock.moment(seconds_ago=1) == pytest.approx(103.0)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Bees gather nectar from flowers, and", ["Bees gather nectar from flowers,"]),
        ("The capital of France is", ["The capital of France"]),
        ("Glass is made of the", ["Glass is made"]),
        ("Now I have set the", []),
        ("Yes, it is about 1,", []),
        ("Let me see what the user wants, and", []),
    ],
)
def test_a_first_phrase_is_spoken_before_its_sentence_ends(written, said):
    spoken = []

    async def write():
        EarlySpeech(spoken.append, str)(written)
        await asyncio.sleep(0.1)

    asyncio.run(write())

    assert spoken == said


@pytest.mark.parametrize("may_speak", [True, False])
def test_a_sentence_is_made_in_clauses_and_sounds_only_when_it_may(may_speak):
    made, played = [], []
    maker = SimpleNamespace(synthesise=lambda words: made.append(words) or chime())
    speaker = SimpleNamespace(audible=True, play=lambda sounds, _: played.extend(sounds))
    reply = Reply(Voice(lambda: [maker], speaker, Volume()), threading.Event(), lambda: may_speak)

    reply.add("The door is open, and the light is on. Yes, really.")
    reply.finish()

    assert made == ["The door is open,", "and the light is on.", "Yes, really."]
    assert len(played) == 3 * may_speak


@pytest.mark.parametrize(
    ("comes", "made_in_all"),
    [("The fan is on.", ["The fan is on."]), ("It failed.", ["The fan is on.", "It failed."])],
)
def test_an_expected_reply_is_made_ahead_and_sounds_only_if_it_comes(comes, made_in_all):
    made, played = [], []
    maker = SimpleNamespace(synthesise=lambda words: made.append(words) or chime())
    speaker = SimpleNamespace(audible=True, play=lambda sounds, _: played.extend(sounds))
    reply = Reply(Voice(lambda: [maker], speaker, Volume()), threading.Event(), lambda: True)

    reply.expect("The fan is on.")
    wait_for(lambda: made)
    assert not played
    reply.add(comes)
    reply.finish()

    assert (made, len(played), reply.text) == (made_in_all, 1, comes)


@pytest.mark.parametrize(
    "words",
    [
        "set a timer for ten minutes",
        "wake me at seven tomorrow",
        "cancel the egg timer",
        "put milk and jam on the shopping list",
    ],
)
def test_the_reply_to_a_change_is_known_before_anything_is_changed(tmp_path, words):
    planning = Planning(tmp_path)
    planning.reply("set an egg timer for five minutes")
    before = planning.timers.all(), planning.lists.read("")

    hoped = hoped_reply(planning.plan(words), planning.skills)

    assert (planning.timers.all(), planning.lists.read("")) == before
    assert hoped == planning.reply(words)
