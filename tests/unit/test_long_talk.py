import pytest

from hey_reachy.abilities.answers import games as guessing
from hey_reachy.abilities.answers import games as quiz
from hey_reachy.words.locale import table
from tests.support.planning import Planning


@pytest.fixture(scope="module")
def planning(tmp_path_factory):
    return Planning(tmp_path_factory.mktemp("games"))


@pytest.mark.parametrize(
    ("words", "length"),
    [
        ("Tell me a bedtime story", "story"),
        ("Explain how rainbows form", "paragraph"),
        ("Why is the sky blue?", "sentence"),
        ("Who wrote Toy Story?", "sentence"),
        ("Grandma told me a story", "sentence"),
    ],
)
def test_the_length_follows_the_request(planning, words, length):
    assert planning.plan(words).steps[0].length == length


def test_every_thing_in_the_table_is_guessed_within_twenty_questions():
    for thing, traits in table("guessing")["things"].items():
        answers = ""
        while (asked := guessing.next_question(answers)) != (thing, True):
            answers += guessing.YES if asked[0] in traits.split() else guessing.NO
        assert len(answers) < 20
        assert set(traits.split()) <= set(table("guessing")["questions"])


def test_a_quiz_takes_its_own_answers_and_no_others():
    riddles = quiz.riddles_on("", 1)

    for riddle in riddles:
        assert riddle.is_answered_by(f"I think it's {riddle.answers[0]}.")
        own = {each.lower() for each in riddle.answers}
        others = [e.answers[0] for e in riddles if e.answers[0].lower() not in own]
        assert list(filter(riddle.is_answered_by, others)) == []


def test_a_quiz_keeps_its_score_and_can_be_left(planning):
    assert planning.reply("Quiz me on space", *["No"] * 10).endswith("You got 0 of 10 right.")
    assert planning.reply("Quiz me", "Pass", "That's enough") == "You got 0 of 1 right."
    assert planning.reply("Quiz me", "What time is it?").startswith("It is ")
