"""What words mean, with no model."""

import pytest

from hey_reachy.body.emotions import load_emotions
from hey_reachy.brain.instinct import Instinct
from hey_reachy.brain.reading import Reader
from hey_reachy.brain.task import Task
from hey_reachy.errors import UsageError
from hey_reachy.language.arguments import MOVES
from hey_reachy.language.classifier import Classifier
from hey_reachy.language.errands import Errands
from hey_reachy.language.feelings import Feelings
from hey_reachy.language.meaning import Meaning
from hey_reachy.language.reflexes import Reflexes
from hey_reachy.language.tagger import Tagger
from hey_reachy.launcher.assets import MEANING_NAME
from tests.support.product import test_models

ERRANDS = Errands(lambda _: False, tuple)
TOOLS = (*MOVES, "play_emotion", "look_and_describe")
STEMS = "success proud sad downcast welcoming laughing fear scared furious cheerful relief curious"
LIBRARY = [f"{stem}{number}" for stem in STEMS.split() for number in (1, 2)]


@pytest.fixture(scope="module")
def meaning():
    return Meaning(test_models() / MEANING_NAME)


@pytest.fixture(scope="module")
def feelings(meaning):
    return Feelings(LIBRARY, meaning)


@pytest.fixture(scope="module")
def reader(feelings, meaning):
    return Reader(
        Instinct(Reflexes(feelings, TOOLS, None), feelings, ERRANDS),
        Classifier("intents", meaning),
        Tagger(meaning),
    )


def calls_for(instinct, words):
    return [(act.name, act.arguments) for act in instinct.acts(Task(words, words), [])]


@pytest.mark.parametrize(
    ("words", "calls"),
    [
        ("Could you please nod three times for me?", [("nod", {"times": 3})]),
        ("not twice", [("nod", {"times": 2})]),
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
def test_plain_commands(reader, words, calls):
    assert calls_for(reader.instinct, words) == calls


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
def test_a_reflex_must_account_for_every_word(reader, words):
    assert calls_for(reader.instinct, words) == []


@pytest.mark.parametrize(
    ("words", "labels"),
    [
        ("Don't shake your head, just nod.", ["nod"]),
        ("Before you nod, look up.", ["move_head", "nod"]),
        ("Look right and tell me who is at the door", ["move_head", "look_and_describe"]),
        ("Nod, and then tell me a joke", ["nod", "talk"]),
        ("Why do people smile and nod?", ["talk"]),
        ("don't look around", ["talk"]),
        ("Reachy, don't nod.", ["talk"]),
        ("Could you not spin, please?", ["talk"]),
        ("turn left at the next junction", ["talk"]),
        ("Order a taxi to the station", ["impossible"]),
        ("The painter has gone, so you can turn your body back to the front.", ["spin_body"]),
        ("Wiggle your antennas, no wait, shake your head.", ["shake_head"]),
        ("Lift your head a little, then tilt it to the left", ["move_head", "move_head"]),
        ("Shake your antennas, not your head.", ["wiggle_antennas"]),
    ],
)
def test_a_request_is_read_as_steps(reader, words, labels):
    assert [step.label for step in reader.steps(words)] == labels


def test_a_follow_up_keeps_its_first_word(reader):
    assert [step.setting for step in reader.steps("And of Spain?")] == ["And of Spain?"]


def test_a_denied_condition_is_asked_the_other_way_round(reader):
    [step] = reader.steps("Nod if there is no leak in the kitchen")

    assert (step.if_not, step.condition.text) == (True, "Yes or no: there is leak in the kitchen?")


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
    feelings = Feelings(list(load_emotions(None)), Meaning(None))

    assert feelings.suiting("I am so sad, my dog died.").startswith(("sad", "downcast"))


def test_the_users_own_patterns_come_first(feelings, tmp_path):
    own = '[[reflex]]\r\nsay = ["salute [{times}]", "nod"]\r\ntool = "wiggle_antennas"\r\n'
    (tmp_path / "mine.toml").write_text(own, encoding="utf-8-sig")
    instinct = Instinct(Reflexes(feelings, TOOLS, tmp_path / "mine.toml"), feelings, ERRANDS)

    assert calls_for(instinct, "Salute twice, please") == [("wiggle_antennas", {"times": 2})]
    assert calls_for(instinct, "nod") == [("wiggle_antennas", {})]


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ('[[reflex]]\nsay = ["(hop"]\ntool = "nod"', "brackets"),
        ('[[reflex]]\nsay = ["hop"]\ntool = "jump"', "no tool 'jump'"),
        ('[[reflex]]\nsay = ["hop"]\ntol = "nod"', "reflex 1 tol"),
        ("[[reflex]\n", "line 1"),
    ],
)
def test_a_wrong_pattern_is_named(feelings, tmp_path, own, cause):
    (tmp_path / "mine.toml").write_text(own)

    with pytest.raises(UsageError, match=cause):
        Reflexes(feelings, TOOLS, tmp_path / "mine.toml")
