"""The reader, on sentences that it was never fitted on."""

import random
from typing import Literal

import pytest
from strands import tool

from hey_reachy.core.errors import TooLong
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.skills.plan import Ask
from hey_reachy.words.locale import locale_file
from scripts.training.reader.labelled import drawn, own_lines
from tests.support.planning import Planning, reader
from tests.support.product import test_models


@pytest.fixture(scope="module")
def held_out():
    chance = random.Random(0)
    examples = [drawn(*each, chance) for each in own_lines(held_out=True)]
    return [(each, reader().clauses(each.text, each.turn)) for each in examples]


def test_it_ships_in_thirty_megabytes():
    assert len(locale_file("reader.onnx").read_bytes()) < 30_000_000


def test_it_names_the_skills_of_most_held_out_sentences(held_out):
    right = [
        [clause.skill for clause in clauses] == [step.skill for step in example.steps]
        for example, clauses in held_out
    ]

    assert len(right) > 300
    assert sum(right) / len(right) > 0.85


def test_it_seldom_takes_a_ban_or_a_story_for_a_sure_order(held_out):
    unmeant = [
        clauses
        for example, clauses in held_out
        if {step.act for step in example.steps} <= {"ban", "statement", "call_off"}
    ]

    assert sum(any(c.acts["order"] >= 0.7 for c in each) for each in unmeant) <= len(unmeant) / 20


@pytest.fixture(scope="module")
def household(tmp_path_factory):
    planning = Planning(tmp_path_factory.mktemp("household"), test_models() / ENCODER_NAME)
    for fact in (
        "Leo is allergic to peanuts",
        "Mia's birthday is on May 3",
        "Sam has PE on Fridays",
    ):
        planning.facts.add(fact)
    return planning


@pytest.fixture
def planning(household):
    household.timers.replace(household.timers.all(), [])
    (household.folder / "lists.v1.json").unlink(missing_ok=True)
    return household


RICE = "a timer for the rice for twelve minutes and one for the chicken for an hour"


@pytest.mark.parametrize(
    ("talk", "reply"),
    [
        ("can leo have satay sauce", "You told me: Leo is allergic to peanuts."),
        ("is leo allergic to peanuts", "You told me: Leo is allergic to peanuts."),
        ("when is mias birthday", "You told me: Mia's birthday is on May 3."),
        ("when is mias birthday / how many days until it", "May 3"),
        ("who has pe today", "You told me: Sam has PE on Fridays."),
        ("give me four minutes for the eggs", "Your eggs timer is set for 4 minutes."),
        ("hoover downstairs while were out", "Sorry, I can't do that."),
        ("actually the gate code is 4321", "Shall I remember that the gate code is 4321?"),
        ("dont let me forget to ring the dentist / at 4 pm", "to ring the dentist at 4:00 PM"),
        ("wake me at 7 every day / no alarm tomorrow its a bank holiday", "I'll skip your 7:00"),
        ("wake me at quarter to seven on school days", "every weekday at 6:45 AM"),
        ("wake me at quarter to seven with the radio", 'the part "with the radio"'),
        ("wake me at quarter to seven with the radio / yes", "will ring at 6:45 AM"),
        (RICE, "rice timer is set for 12 minutes. Your chicken timer is set for 1 hour."),
        (f"{RICE} / scrap the rice one", "I've cancelled your rice timer."),
        (f"{RICE} / which one goes off first", "Your rice timer has 12 minutes left."),
        ("rice timer for 12 minutes / and one for the chicken / an hour", "chicken timer is set"),
        ("set an alarm for 7 am / no sorry make that half past", "7:30 AM"),
        ("were out of milk", "I've added milk to your shopping list."),
        ("were out of milk / whats on it now", "Your shopping list has milk."),
        ("were out of milk / tick off the milk", "I've ticked off milk."),
        ("add rice, no, pasta to the list", "I've added pasta to your shopping list."),
        ("add milk and eggs to the list / no, oat milk / read my list", "has eggs and oat milk."),
        (f"{RICE} / cancel the timer, I've got too many alarms", "Which one"),
        ("remind me on Saturday at 9 am to go / don't wake me on Saturday", "No timer or reminder"),
        ("timer for ten minutes / and an alarm at seven am", "will ring at 7:00 AM"),
        ("timer for ten minutes / do that again at six", "will ring at 6:00"),
        ("talk quieter", "The volume is"),
        ("I can hardly hear you", "Shall I speak louder?"),
        ("whats on the calendar today", "nothing in your calendar"),
        ("will it rain tomorrow", "name your town"),
        ("how many mils in three tablespoons", "44.36 millilitres"),
        ("How are you today?", "Talk"),
        ("what is the capital of australia / how many people live there", "Talk"),
        ("set an alarm for 4 pm / switch the 4 pm alarm to disabled", "I've cancelled your 4:00"),
        ("alarm at 9 am on weekends / reschedule the weekend alarm to 10", "at 10:00 AM"),
        ("cake timer for an hour / bring the cake timer down to 12 minutes", "has 12 minutes left"),
        ("what's the product of nineteen and twenty three", "That's 437."),
        ("let me know when it's six", "6:00"),
        ("is it Tuesday", ", it is "),
        ("which month is it", "It is "),
        ("the time difference between here and Peru", "Peru"),
        ("were out of milk / which lists do I have", "your shopping list"),
        ("delete the party list", "Shall I clear your party list?"),
        (f"{RICE} / what timers are there / take a minute off it", "Which one"),
        ("were out of milk / clear my shopping list / no wait undo that", "All right"),
        ("put ring the vet on my to-do list / tick off phone the vet", "Do you mean ring the vet?"),
        ("what is three fifty fahrenheit in celsius", "176.67"),
        (
            f"{RICE} / cancel the rice one and the chicken one",
            "rice timer. I've cancelled your chi",
        ),
        ("put mop the floor on my to-do list / add book the car in", "to your to-do list"),
        ("add jam to the jobs for half term list / read the half term jobs list", "has jam"),
        ("when is mias birthday / forget that date", "May 3. Shall I forget that?"),
        (f"{RICE} / get rid of every timer we have", "your rice timer and your chicken timer."),
        ("start the stopwatch", "stopwatch"),
        ("set a timer / what is the capital of France", "Talk"),
        ("add something to the list / what time is it in Tokyo", "In Tokyo"),
    ],
)
def test_what_families_say(planning, talk, reply):
    assert reply in planning.reply(*talk.split(" / "))


def test_two_timers_in_one_breath_are_not_added_up(planning):
    said = planning.reply("fish fingers fourteen minutes and chips twenty two minutes please")

    assert "14 minutes" in said
    assert "22 minutes" in said


def test_a_fragment_does_not_replace_a_fact(tmp_path):
    planning, fact = Planning(tmp_path), "the furnace filter size is sixteen by twenty five"

    planning.reply(f"remember {fact}", "wait no it's twenty by twenty five")

    assert [each.text for each in planning.facts.all()] == [fact]


def test_one_chance_word_does_not_bring_up_a_fact_on_health(tmp_path):
    planning = Planning(tmp_path, test_models() / ENCODER_NAME)
    planning.facts.add("Pickles gets his heartworm pill on the first of the month")

    assert planning.reply("who invented the very first telephone") == "Talk"


def test_a_doubtful_sequel_cancels_nothing(planning):
    planning.reply(
        "set a school alarm for 7 am",
        "set an alarm for 5 am",
        "cancel the five am alarm",
        "the school one's still on though right",
    )

    assert [each.label for each in planning.timers.all()] == ["school"]


def test_a_ban_that_is_half_read_as_an_order_moves_nothing(planning):
    assert planning.calls("don't look around") == []


def test_an_order_is_never_left_to_the_model(planning):
    said = planning.reply("I'm not going on Sunday now so drop all the reminders")

    assert said == "No timer or reminder like that is set."


@tool
def add_pocket_money(pounds: float) -> str:
    """Add to a child's pocket money."""


@tool
def order_drink(
    drink: Literal["latte", "mocha", "coffee"],
    size: Literal["small", "medium", "large", "twenty ounce"] | None = None,
    roast: Literal["light roast", "medium roast", "dark roast"] | None = None,
) -> str:
    """Order a coffee."""


@tool
def send_text(words: str) -> str:
    """Send a text to Grandma."""


@pytest.fixture(scope="module")
def equipped(tmp_path_factory):
    tools = (add_pocket_money, order_drink, send_text)
    return Planning(tmp_path_factory.mktemp("equipped"), test_models() / ENCODER_NAME, tools)


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("add fifty p to the pocket money", {"pounds": 0.5}),
        ("add two pounds fifty to the pocket money", {"pounds": 2.5}),
        ("order a medium roast latte", {"drink": "latte", "roast": "medium roast"}),
        ("order a mocha with a little bit of milk", {"drink": "mocha"}),
        (
            "order a 20 oz coffee with a little bit of sugar",
            {"drink": "coffee", "size": "twenty ounce"},
        ),
    ],
)
def test_a_word_serves_one_value_and_none_is_made_up(equipped, words, values):
    [step] = equipped.plan(words).steps

    assert getattr(step, "call", step).arguments == values


def test_a_question_on_the_volume_does_not_set_it(planning):
    assert not any(given for _, given in planning.calls("is your volume at fifty"))


@pytest.mark.parametrize("word", ["Donaudampfschifffahrt,", "\u4e16\u754c\u4f60\u597d,", "nod"])
def test_very_many_strange_words_still_get_a_plan(equipped, word):
    assert equipped.plan(" ".join(["order a coffee", *[word] * 70])).steps


def test_a_very_long_order_is_refused_and_not_left_to_the_model(equipped):
    with pytest.raises(TooLong):
        equipped.plan(f"order a coffee with {'milk and sugar and ' * 40}no cream")


def test_a_value_with_no_place_is_named(equipped):
    [step] = equipped.plan("order a latte when I get home").steps

    assert isinstance(step, Ask)
    assert 'get home"' in step.question


def test_a_question_does_not_swallow_an_unrelated_sentence(equipped):
    assert equipped.plan("Send a text to Grandma").steps[0].missing == "words"

    steps = equipped.plan("Send a text to Grandma", "will it rain this afternoon").steps

    assert [each.tool for each in steps] == ["get_weather"]
