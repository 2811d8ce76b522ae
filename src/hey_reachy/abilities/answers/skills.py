"""Sums, measures, the time elsewhere, dates, spelling and chance."""

import random
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Literal

from hey_reachy.abilities.answers import binding, measures, sums, times
from hey_reachy.abilities.answers.measures import Measure
from hey_reachy.core.errors import require_short
from hey_reachy.skills.built_in import BuiltIn, SkillGroup, Values, built_in
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Steps
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import phrases, result_words
from hey_reachy.words.wording import listed, plain

MOST_DICE, MOST_SIDES, MOST_LETTERS = 20, 1000, 45


an_answer = partial(built_in, effect="reads", is_open_to_guests=True, is_on="always")


def worked_out(answer: Callable[[Values], Result], bind: Callable[[Wording], Steps]) -> BuiltIn:
    """For a skill whose method only turns its words into values. `answer` gets those."""
    return an_answer(
        is_typed=True,
        reach=lambda _, values: Deed(carry_out=partial(answer, values)),
        bind=lambda _, wording: bind(wording),
    )


class Spelling(Result):
    word: str

    @property
    def text(self) -> str:
        letters = ", ".join(letter.upper() for letter in self.word if letter.isalnum())
        return result_words("spelling", word=self.word, letters=letters)


class Coin(Result):
    side: str


class Dice(Result):
    rolls: list[int]

    @property
    def text(self) -> str:
        key, rolls = "dice" if self.rolls[1:] else "die", listed(list(map(str, self.rolls)))
        return result_words(key, rolls=rolls, total=sum(self.rolls))


class AnswerSkills(SkillGroup):
    table = "answers"

    def slots(self) -> dict[str, SlotReader]:
        def where(is_one: Callable[[str], object]) -> SlotReader:
            return lambda text: text if is_one(text) else None

        return {
            "sum": where(sums.may_be_a_sum),
            "unit": where(measures.units_named),
            "food": where(measures.grams_a_millilitre),
            "place": where(times.is_a_place),
            "date": where(lambda text: times.date_in(text, date.today())),
            "word": where(lambda text: text.isalpha() and text not in phrases("pronouns", "vague")),
            "amount": sums.amount_of,
        }

    @worked_out(sums.worked_out, binding.sum_)
    def calculate(self, expression: str) -> sums.Problem:
        """Work out a sum.

        Args:
            expression: such as 12 times 14 plus 3
        """
        return sums.problem_in(expression)

    @worked_out(measures.converted, binding.conversion)
    def convert_units(self, unit: str, to: str, amount: float = 1, food: str = "") -> Measure:
        """Convert an amount from one unit or cooking measure to another.

        Args:
            unit: in words, such as miles
            to: in words, such as kilometres
            amount: default 1
            food: optional, such as flour, to go between a volume and a weight
        """
        as_said = {"unit": unit[:40], "to": to[:40]}
        return Measure(amount, measures.readings(unit, to), plain(food), as_said)

    @worked_out(times.compared, binding.elsewhere)
    def time_in(
        self, place: str, other: str = "", at: str = "", is_difference: bool = False
    ) -> times.Clocks:
        """Tell the time in another city or country.

        Args:
            place: a city, country or time zone
            other: optional, a place to compare with, default here
            at: optional, a time of day in the other place
            is_difference: true for the hours between them
        """
        return times.clocks_in(place, other, at, is_difference=is_difference)

    @worked_out(times.told, binding.day)
    def find_day(
        self,
        day: str | None = None,
        is_past: bool = False,
        asks: Literal["date", "clock", "until"] = "date",
        is_it: bool = False,
    ) -> times.DayQuestion:
        """Tell the weekday of a date or holiday, and the days until or since it.

        Args:
            day: such as May 3rd, or Christmas, default today
            is_past: true for the last such day, in place of the next
            asks: clock for the time now, until for how long it is to a day or an hour
            is_it: true to check whether today is that day
        """
        return times.day_question(day or "", asks, is_past=is_past, is_it=is_it)

    @an_answer(takes={"word": "text"})
    def spell(self, word: str) -> Result:
        """Spell a word."""
        require_short(MOST_LETTERS, word=word)
        return Spelling(word=word)

    @an_answer()
    def flip_coin(self) -> Result:
        """Flip a coin."""
        return Coin(side=result_words(random.choice(("heads", "tails"))))

    @an_answer(takes={"count": "amount", "sides": "state"})
    def roll_dice(self, count: int = 1, sides: int = 6) -> Result:
        """Roll dice."""
        if not (0 < count <= MOST_DICE and 1 < sides <= MOST_SIDES):
            return Sentence(words=result_words("no_dice", count=MOST_DICE, sides=MOST_SIDES))
        return Dice(rolls=[random.randint(1, sides) for _ in range(count)])
