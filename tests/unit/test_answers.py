import re
from datetime import date

import pytest

from hey_reachy.abilities.answers.times import date_in
from hey_reachy.words.wording import plain
from tests.support.planning import Planning
from tests.support.product import CHECKOUT


@pytest.fixture(scope="module")
def planning(tmp_path_factory):
    planning = Planning(tmp_path_factory.mktemp("answers"))
    planning.facts.add("Leo is 5")
    return planning


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("What's 0.1 plus 0.2?", "That's 0.3."),
        ("what is ten divided by three", "That's about 3.3333."),
        ("Can you multiply 45 by 23?", "That's 1035."),
        ("subtract 36 from 5", "That's -31."),
        ("2 + 3 * 4", "That's 14."),
        ("What's 144 / 12 - 2?", "That's 10."),
        ("ten minus four times two", "That's 2."),
        ("what is 15% of 80", "That's 12."),
        ("the square root of 81 plus 3 squared", "That's 18."),
        ("what's 144/12", "That's 12."),
        ("three quarters of 80", "That's 60."),
        ("7/8 of 64", "That's 56."),
        ("three and a half times 4", "That's 14."),
        ("10 minus 1 1/4", "That's 8.75."),
        ("\u00bd times 4", "That's 2."),
        (".5 times 1\u00bc", "That's 0.625."),
        ("6 divided by half of 4", "That's 3."),
        ("6 divided by 50 percent of 4", "That's 3."),
        ("what is 20 percent off 45", "That's 36."),
        ("80 minus 15%", "That's 68."),
        ("what's a 15% tip on $80", "That's 12."),
        ("split 90 between 4", "That's 22.5."),
        ("what's the average of 3, 8 and 10", "That's 7."),
        ("convert 2 1/2 feet to inches", "2.5 feet is 30 inches."),
        ("convert -12.25 feet to inches", "-12.25 feet is -147 inches."),
        ("how many inches in two thirds of a foot", "0.667 feet is 8 inches."),
        ("set the volume to three quarters", "The volume is 75 percent."),
        ("set the volume to 1/2", "The volume is 50 percent."),
        ("5 * -3", "That's -15."),
        ("10 / -2", "That's -5."),
        ("5 - -3", "That's 8."),
        ("what is 10-4", "That's 6."),
        ("7 \u2212 2", "That's 5."),
        ("what is (2 + 3) * 4?", "That's 20."),
        ("the square root of 9 squared", "That's 9."),
        ("2³² + 1", "That's 4294967297."),
        ("100 / 5/2", "That's 10."),
        ("what's 5 plus 3 please", "That's 8."),
        ("2^10", "That's 1024."),
        ("what is 3/2^2", "That's 0.75."),
        ("5² + 1", "That's 26."),
        ("\u221a9 + 1", "That's 4."),
        ("the square root of 2", "That's about 1.4142."),
        ("\u2153 times 3", "That's 1."),
        ("1234567 times 7654321", "That's 9449772114007."),
        ("99999999999999999 plus 2", "That's 100000000000000001."),
        ("0.12345 plus 0.1", "That's 0.22345."),
        *(
            (each, "Sorry, I can't read all of that sum.")
            for each in ("5 + 3!", "1,5 + 2", "4 ~ 2 + 1", "|3 - 5| + 1", "(2 + 3 * 4", "2 < 3 + 1")
        ),
        ("1 divided by 0", "Nothing can be divided by zero."),
        ("9 to the power of 999999", "That has no answer that I can give."),
        ("the square root of minus 4", "That has no answer that I can give."),
        ("How many ounces are in a pound?", "1 pound is 16 ounces."),
        ("How many ounces in a cup?", "1 US cup is 8 US fluid ounces."),
        ("convert 5 miles to kilometers", "5 miles is about 8.05 kilometres."),
        (
            "What's 180 degrees Celsius in Fahrenheit?",
            "180 degrees Celsius is 356 degrees Fahrenheit.",
        ),
        ("how many grams in half a cup of water", "0.5 US cups is about 118.29 grams."),
        ("how many grams in a cup", "I can't convert cup to grams."),
        ("How do you spell necessary?", "You spell necessary: N, E, C, E, S, S, A, R, Y."),
        ("roll 500 dice", "I can roll up to 20 dice, with up to 1000 sides each."),
        ("What did you say?", "I haven't said anything lately."),
    ],
)
def test_what_code_works_out(planning, asked, said):
    assert planning.reply(asked) == said


@pytest.mark.parametrize(
    "asked", ["What is 9/11?", "What is nine eleven?", "What is a third?", "What is half of it?"]
)
def test_what_is_no_sum(planning, asked):
    assert not planning.reply(asked).startswith("That's")


def test_the_weekday_of_a_date(planning):
    said = planning.reply("What day of the week was the twentieth of July nineteen sixty nine?")

    assert said.startswith("That was Sunday, July 20, 1969, ")


@pytest.mark.parametrize(
    ("words", "is_past", "day"),
    [
        ("Christmas", False, "2026-12-25"),
        ("Christmas", True, "2025-12-25"),
        ("Easter", False, "2026-04-05"),
        ("February 29", False, "2028-02-29"),
        ("next Friday", False, "2026-03-06"),
        ("last Friday", False, "2026-02-27"),
        ("tomorrow", False, "2026-03-05"),
        ("yesterday", False, "2026-03-03"),
        ("in 3 weeks", False, "2026-03-25"),
        ("3 days ago", False, "2026-03-01"),
        ("the 22nd", False, "2026-03-22"),
        ("the 22nd", True, "2026-02-22"),
        ("New Year's Eve", False, "2026-12-31"),
        ("Easter 2027", False, "2027-03-28"),
        ("July twentieth nineteen sixty nine", False, "1969-07-20"),
        ("the 4th of July 1776", False, "1776-07-04"),
        ("tomorrow at 5", False, "None"),
        ("March 4th", False, "2026-03-04"),
        ("the 31st of June", False, "None"),
        *(
            (each, False, "2027-05-13")
            for each in ("13/5/27", "5/13/2027", "13.5.2027", "2027-05-13")
        ),
        ("12/25", False, "2026-12-25"),
        ("5/5", False, "2026-05-05"),
        ("3/5", False, "None"),
        ("13/13/2027", False, "None"),
    ],
)
def test_dates(words, is_past, day):
    assert str(date_in(plain(words), date(2026, 3, 4), is_past=is_past)) == day


def test_the_time_elsewhere_is_told_only_for_a_known_place(planning):
    [(tool, given)] = planning.calls("What time is it in Japan?")

    assert planning.skills[tool].tool(**given)["typed"].now.endswith("+09:00")
    assert planning.reply("What time is it in Narnia?") == "I don't know the time there."


def test_dice_and_coins(planning):
    assert planning.calls("roll two twenty sided dice") == [
        ("roll_dice", {"count": 2, "sides": 20})
    ]
    assert {planning.reply("flip a coin") for _ in range(40)} == {"It's heads.", "It's tails."}


def things_to_say():
    page = (CHECKOUT / "docs/things-to-say.md").read_text()
    for sentences, tool in re.findall(r'(?m)^\| (".*") \| (?:`(\w+)`)?', page):
        yield from ((sentence, tool) for sentence in re.findall(r'"(.*?)"', sentences))


@pytest.mark.parametrize(("sentence", "tool"), list(things_to_say()))
def test_every_sentence_in_the_manual(planning, sentence, tool):
    plan, reply = planning.plan(sentence), planning.reply(sentence)
    first = getattr(plan.steps[0], "call", plan.steps[0])

    assert plan.stage in ("sentences", "reader")
    assert getattr(first, "tool", "") == tool
    assert reply and not reply.startswith(("Sorry", "I can't convert", "I don't know"))
