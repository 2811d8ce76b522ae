"""What holds for any input. The examples are the same at every run."""

import json
import re
from datetime import datetime, timedelta
from unittest.mock import Mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hey_reachy.devices.voice.pronunciation import pronounce
from hey_reachy.links.mqtt.trigger import Control, RefusedPayload, read_payload
from hey_reachy.pipeline.profiles.profile import BadProfile, parse_profile
from hey_reachy.pipeline.understanding.routing import Router
from hey_reachy.words.lengths import spoken_length
from hey_reachy.words.moments import spoken_clock, time_words
from hey_reachy.words.periods import NoSuchPeriod, find_period
from hey_reachy.words.prose import LONGEST_REPLY_CHARS, clean_reply
from tests.support.planning import AlwaysSad, Planning

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
briefly = settings(seeded, max_examples=60)  # for those that make whole plans
PLANNER = Mock(sentences=Mock(stop_in=lambda _: None))
ROUTER = Router("play emotion", AlwaysSad(), lambda: PLANNER)
MOMENTS = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
KEYS = st.sampled_from(["text", "message", "id", "ts", "question", "moves", "name"])
EVENTS = st.sampled_from(["ask", "SAY", "look", "move", "profile", "stop", "unmute"]) | JSON
COMMANDS = {"nod twice": "nod", "look left": "move_head", "shake your head": "shake_head"}


def sentences(words):
    pieces = st.sampled_from(words.split("|")) | st.integers(0, 3000).map(str) | st.text(max_size=3)
    return st.lists(pieces, max_size=10).map(" ".join)


@pytest.fixture(scope="module")
def planning(tmp_path_factory):
    return Planning(tmp_path_factory.mktemp("planning"))


@seeded
@given(
    st.binary()
    | st.builds(
        lambda event, rest: json.dumps({"event": event, **rest}).encode(),
        EVENTS,
        st.dictionaries(KEYS, JSON),
    )
)
def test_a_payload_is_routed_or_refused(payload):
    try:
        found = read_payload(payload, ROUTER)
    except RefusedPayload:
        return
    if not isinstance(found, Control):
        assert found.request.action is not None
        assert found.age_seconds >= 0
        assert f"{found.request.text}{found.request.id}".encode()


@seeded
@given(sentences('**|`|<think>|</think>|[[x]]|{|}|"a":|-4.5|°C|\n|\n- |😀|It is.|#|_|\x1b[0m'))
def test_no_markup_or_control_character_is_spoken(written):
    reply = clean_reply(written * 3)

    assert len(reply) <= LONGEST_REPLY_CHARS + 1
    for text in (reply, pronounce(reply)):
        assert text.isprintable()
        assert not set(text) & set("*`[]{}#_😀")


@briefly
@given(st.lists(st.sampled_from(sorted(COMMANDS)), min_size=1, max_size=5), st.data())
def test_a_series_keeps_its_order_and_a_strange_word_spoils_it(planning, commands, data):
    join = data.draw(st.sampled_from([", ", " and ", ", then ", ". Please "]))
    words = join.join(commands).split()

    assert [step.reflex.tool for step in planning.sentences.matches(" ".join(words))] == [
        COMMANDS[command] for command in commands
    ]
    words.insert(
        data.draw(st.integers(0, len(words))), data.draw(st.sampled_from(["never", "why"]))
    )
    assert planning.sentences.matches(" ".join(words)) is None


@seeded
@given(st.integers(1, 30 * 86_400), MOMENTS)
def test_a_time_that_is_said_is_understood(seconds, now):
    at = (now + timedelta(seconds=60 + seconds % 80_000)).replace(second=0, microsecond=0)

    assert time_words(f"in {spoken_length(seconds)}").seconds == seconds
    hours, minutes = divmod(seconds // 60 + 61, 60)
    assert time_words(f"in {hours} hours {minutes} minutes").seconds == 3600 * hours + 60 * minutes
    assert time_words(f"at {spoken_clock(at)}").readings(now) == [at]


TIME_WORDS = (
    "at|in|for|past|to|half|a|quarter|hours|minutes|days|pm|tomorrow|night|monday|march|31st"
)


@seeded
@given(sentences(f"{TIME_WORDS}|last|since|between|and|ago|yesterday|week|2026-02-30"), MOMENTS)
def test_a_time_to_come_is_to_come(words, now):
    readings = when.readings(now) if (when := time_words(words)) else []

    assert all(now < at for at in readings)


PAST = "yesterday|today|last week|the past 2 hours|3 days ago|last night|monday|march 3|this month"
PAST_FRAMES = "{}|since {}|between {} and {}|from {} to {}|{} at noon|before 9 am {}|after 5 pm {}"


@seeded
@example("since {}", "the past 2 hours", "", datetime(2026, 1, 1))
@example("from {} to {}", "today", "last week", datetime(2026, 1, 1))
@given(*(st.sampled_from(each.split("|")) for each in (PAST_FRAMES, PAST, PAST)), MOMENTS)
def test_words_for_the_past_give_a_period_that_runs_forwards(frame, first, second, now):
    period = find_period(frame.format(first, second), now)

    assert period.start <= period.end


@pytest.mark.parametrize(
    "words", ["2026-02-30", "on the 31st of June", "at 33 34", "2027 since 2027"]
)
def test_a_period_that_cannot_be_is_refused(words):
    with pytest.raises(NoSuchPeriod):
        find_period(words, datetime(2026, 1, 1))


@briefly
@given(
    st.sampled_from(["set a timer for", "wake me at", "remind me to call in", "set an alarm for"]),
    st.sampled_from(["0", "5", "90", "7 30", "25 00", "9999", "half an"]),
    st.lists(st.sampled_from([*TIME_WORDS.split("|"), "hour", "seconds", "today"]), max_size=2),
)
@example("set a timer for", "5", ["minutes"])
def test_a_timer_is_set_only_for_a_time_that_the_tool_understands(planning, opening, number, rest):
    calls = dict(planning.calls(" ".join([opening, number, *rest])))
    if "set_timer" in calls:
        assert time_words(calls["set_timer"]["when"])
    else:
        assert (opening, number, rest) != ("set a timer for", "5", ["minutes"])


PROFILE_LINES = ["+++", "schema_version = 1", "default_tools = []", "+++", "Hello"]


@seeded
@given(st.integers(0, 5), st.integers(0, 1), sentences('+++|voice = |[|"|hidden|= true|#'))
@example(4, 1, "")
def test_a_profile_is_read_or_named_with_its_line(at, replaced, spoiler):
    text = "\n".join([*PROFILE_LINES[:at], spoiler, *PROFILE_LINES[at + replaced :]])
    try:
        assert parse_profile("a", text, "a").instructions
    except BadProfile as error:
        assert 1 <= int(re.match(r"a, line (\d+): ", str(error))[1]) <= text.count("\n") + 1


REQUEST_WORDS = (
    "don't|no|,|.|?|and|then|if|please|can you|i mean|the|that|said|nod|left|timer|remind me|"
    "volume|\"|never mind|minus|a hundred|what|it's|before you|but|just|stop"
)


@briefly
@given(st.lists(sentences(REQUEST_WORDS), min_size=1, max_size=2), st.booleans())
def test_any_words_get_a_plan(planning, turns, is_large):
    assert planning.plan("look left", *turns, model_is_large=is_large).steps
