"""What words mean, with no model."""

import pytest

from hey_reachy.abilities.emotions.library import load_emotions
from hey_reachy.abilities.emotions.picker import EmotionPicker
from hey_reachy.core.errors import UsageError
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.skills.plan import If
from hey_reachy.words.sentence_encoder import SentenceEncoder
from tests.support.planning import Planning
from tests.support.product import test_models

STEMS = "success proud sad downcast welcoming laughing fear scared furious cheerful relief curious"
LIBRARY = [f"{stem}{number}" for stem in STEMS.split() for number in (1, 2)]


@pytest.fixture(scope="module")
def meaning():
    return SentenceEncoder(test_models() / ENCODER_NAME)


@pytest.fixture(scope="module")
def feelings(meaning):
    return EmotionPicker(LIBRARY, meaning)


@pytest.fixture(scope="module")
def planning(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planning")
    return Planning(folder, test_models() / ENCODER_NAME, moves=LIBRARY).with_demo_tables()


@pytest.mark.parametrize(
    ("words", "calls"),
    [
        ("Could you please nod three times for me?", [("nod", {"times": 3})]),
        ("Nod twice, then look left.", [("nod", {"times": 2}), ("move_head", {"yaw": 45})]),
        ("nod, look down, nod again", [("nod", {}), ("move_head", {"pitch": 25}), ("nod", {})]),
        ("turn right by forty-five degrees", [("spin_body", {"degrees": -45})]),
        (
            "tilt your head left, then right",
            [("move_head", {"roll": -20}), ("move_head", {"roll": 20})],
        ),
        ("What do you see?", [("look_and_describe", {})]),
        ("play the emotion sad2", [("play_emotion", {"name": "sad2"})]),
    ],
)
def test_plain_commands(planning, words, calls):
    assert (planning.calls(words), planning.plan(words).stage) == (calls, "sentences")


@pytest.mark.parametrize(
    "words",
    [
        "don't nod",
        "why do people nod?",
        "turn left at the next junction",
        "nod and tell a joke",
        "Shake your head once, not twice",
        "",
        "please",
        "nod " * 100,
    ],
)
def test_a_reflex_must_account_for_every_word(planning, words):
    assert not planning.sentences.matches(words)


@pytest.mark.parametrize(
    ("words", "labels"),
    [
        ("Don't shake your head, just nod.", ["nod"]),
        ("Before you nod, look up.", ["move_head", "nod"]),
        ("Look right and tell me who is at the door", ["move_head", "look_and_describe"]),
        ("Nod, and then tell me a joke", ["nod", "Talk"]),
        ("Why do people smile and nod?", ["Talk"]),
        ("don't spin around", ["Say"]),
        ("Reachy, don't nod.", ["Say"]),
        ("Could you not spin, please?", ["Say"]),
        ("Order a taxi to the station", ["Say"]),
        ("The painter has gone, so you can turn your body back to the front.", ["spin_body"]),
        ("Wiggle your antennas, no wait, shake your head.", ["shake_head"]),
        ("Lift your head a little, then tilt it to the left", ["move_head", "move_head"]),
        ("Shake your antennas, not your head.", ["wiggle_antennas"]),
    ],
)
def test_a_request_is_read_as_steps(planning, words, labels):
    steps = planning.plan(words).steps

    assert [getattr(step, "tool", type(step).__name__) for step in steps] == labels


def test_a_follow_up_keeps_its_first_word(planning):
    assert [step.words for step in planning.plan("And of Spain?").steps] == ["And of Spain?"]


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("bob your head twice, no wait, five times", ("nod", {"times": 5})),
        ("head right twelve degrees, I mean twenty", ("move_head", {"yaw": -20})),
        (
            "point your head five degrees up and thirty to the left",
            ("move_head", {"pitch": -5, "yaw": 30}),
        ),
        (
            "spin a quarter turn clockwise over 3 seconds",
            ("spin_body", {"degrees": -90, "duration": 3}),
        ),
    ],
)
def test_values_in_free_wording(planning, words, call):
    assert planning.calls(words) == [call]


def test_a_pose_with_no_direction_is_asked_about(planning):
    assert planning.plan("Turn your head.").steps[0].question == "Which way?"
    assert planning.calls("Turn your head.", "To the left.") == [("move_head", {"yaw": 45})]
    assert planning.calls("Look left.", "No, the other way.") == [("move_head", {"yaw": -45})]


def test_a_denied_condition_is_asked_the_other_way_round(planning):
    [step] = planning.plan("Nod if there is no leak in the kitchen").steps

    assert isinstance(step, If)
    assert (step.wanted, step.then[0].tool) == (False, "nod")
    assert "kitchen" in step.check[0].calls[0].arguments["where"]


@pytest.mark.parametrize(
    ("sentence", "stems"),
    [
        ("Great job team, we hit the target!", "success proud"),
        ("My grandmother passed away this morning.", "sad downcast"),
        ("Good morning, everyone!", "welcoming"),
        ("Why did the chicken cross the road? To get to the other side!", "laughing"),
        ("I am not happy at all.", "sad downcast furious"),
        ("There's someone creeping around in the house!", "fear scared"),
    ],
)
def test_a_sentence_gets_a_move_that_suits_it_and_not_always_the_same(feelings, sentence, stems):
    moves = {feelings.suiting(sentence) for _ in range(10)}

    assert len(moves) > 1
    assert {move[:-1] for move in moves} <= set(stems.split())


def test_with_only_the_built_in_moves_and_no_sentence_model_bad_news_is_still_sad():
    feelings = EmotionPicker(list(load_emotions(None)), SentenceEncoder(None))

    assert feelings.suiting("I am so sad, my dog died.").startswith(("sad", "downcast"))


def test_the_users_own_patterns_come_first(tmp_path):
    own = '[[reflex]]\r\nsay = ["salute [{times}]", "nod"]\r\ntool = "wiggle_antennas"\r\n'
    (tmp_path / "mine.toml").write_text(own, encoding="utf-8-sig")
    planning = Planning(tmp_path, own_file=tmp_path / "mine.toml")

    assert planning.calls("Salute twice, please") == [("wiggle_antennas", {"times": 2})]
    assert planning.calls("nod") == [("wiggle_antennas", {})]


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ('[[reflex]]\nsay = ["(hop"]\ntool = "nod"', "brackets"),
        ('[[reflex]]\nsay = ["hop"]\ntool = "jump"', "no tool 'jump'"),
        ('[[reflex]]\nsay = ["hop"]\ntol = "nod"', "reflex 1 tol"),
        ("[[reflex]\n", "line 1"),
    ],
)
def test_a_wrong_pattern_is_named(tmp_path, own, cause):
    (tmp_path / "mine.toml").write_text(own)

    with pytest.raises(UsageError, match=cause):
        Planning(tmp_path, own_file=tmp_path / "mine.toml")


def test_a_later_step_that_names_another_gesture_does_not_repeat_the_first(planning):
    calls = planning.calls("Give me two nods followed by three shakes")

    assert calls == [("nod", {"times": 2}), ("shake_head", {"times": 3})]
