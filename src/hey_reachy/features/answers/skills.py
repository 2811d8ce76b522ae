"""Sums, measures, the time elsewhere, dates, spelling and chance."""

import random
from collections.abc import Callable
from datetime import date, datetime

import pytz

from hey_reachy.core.errors import require_short
from hey_reachy.features.answers.dates import date_in
from hey_reachy.features.answers.measures import converted, grams_a_millilitre, unit_named
from hey_reachy.features.answers.places import zones_by_place
from hey_reachy.features.answers.results import (
    Coin,
    Conversion,
    Day,
    Dice,
    Spelling,
    Sum,
    TimeThere,
)
from hey_reachy.features.answers.sums import Unreadable, amount_of, may_be_a_sum, worked_out
from hey_reachy.language.locale import phrases, result_words
from hey_reachy.language.wording import plain
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.toolbox import built_in

MOST_DICE, MOST_SIDES, MOST_LETTERS = 20, 1000, 45


class AnswerSkills:
    @property
    def slots(self) -> dict[str, SlotReader]:
        def where(is_one: Callable[[str], object]) -> SlotReader:
            return lambda text: text if is_one(text) else None

        return {
            "sum": where(may_be_a_sum),
            "unit": where(unit_named),
            "food": where(grams_a_millilitre),
            "place": where(lambda text: text in zones_by_place()),
            "date": where(lambda text: date_in(text, date.today())),
            "word": where(lambda text: text.isalpha() and text not in phrases("pronouns", "vague")),
            "amount": amount_of,
        }

    @built_in(effect="reads", is_open_to_guests=True, is_always_on=True)
    def calculate(self, expression: str) -> Result:
        """Work out a sum.

        Args:
            expression: such as 12 times 14 plus 3
        """
        try:
            return Sum.of(worked_out(expression))
        except Unreadable:
            return Sentence(words=result_words("unreadable_sum"))
        except ZeroDivisionError:
            return Sentence(words=result_words("division_by_zero"))
        except ArithmeticError:
            return Sentence(words=result_words("no_answer"))

    @built_in(effect="reads", is_open_to_guests=True, is_always_on=True)
    def convert_units(self, unit: str, to: str, amount: float = 1, food: str = "") -> Result:
        """Convert an amount from one unit or cooking measure to another.

        Args:
            unit: in words, such as miles
            to: in words, such as kilometres
            amount: default 1
            food: optional, such as flour, to go between a volume and a weight
        """
        source, target = unit_named(plain(unit)), unit_named(plain(to))
        if source and target and to == "ounces" and converted(1, source, "fluid_ounce", ""):
            target = target if food else "fluid_ounce"  # "ounces in a cup"
        value = converted(amount, source, target, plain(food)) if source and target else None
        if not (source and target) or value is None:
            return Sentence(words=result_words("no_conversion", unit=unit[:40], to=to[:40]))
        return Conversion(amount=amount, unit=source, value=value, to=target)

    @built_in(effect="reads", is_open_to_guests=True, is_always_on=True)
    def time_in(self, place: str) -> Result:
        """Tell the time in another city or country."""
        if not (zone := zones_by_place().get(plain(place))):
            return Sentence(words=result_words("no_zone"))
        return TimeThere(place=place, zone=zone, now=datetime.now(pytz.timezone(zone)).isoformat())

    @built_in(effect="reads", is_open_to_guests=True, is_always_on=True)
    def find_day(self, day: str, is_past: bool = False) -> Result:
        """Tell the weekday of a date or holiday, and the days until or since it.

        Args:
            day: such as May 3rd, or Christmas
            is_past: true for the last such day, in place of the next
        """
        if not (found := date_in(plain(day), date.today(), is_past=is_past)):
            return Sentence(words=result_words("no_date"))
        return Day(date=found.isoformat(), days_ahead=(found - date.today()).days)

    @built_in(effect="reads", is_open_to_guests=True, is_always_on=True)
    def spell(self, word: str) -> Result:
        """Spell a word."""
        require_short(MOST_LETTERS, word=word)
        return Spelling(word=word)

    @built_in(effect="reads", is_open_to_guests=True, is_always_on=True)
    def flip_coin(self) -> Result:
        """Flip a coin."""
        return Coin(side=result_words(random.choice(("heads", "tails"))))

    @built_in(effect="reads", is_open_to_guests=True, is_always_on=True)
    def roll_dice(self, count: int = 1, sides: int = 6) -> Result:
        """Roll dice."""
        if not (0 < count <= MOST_DICE and 1 < sides <= MOST_SIDES):
            return Sentence(words=result_words("no_dice", count=MOST_DICE, sides=MOST_SIDES))
        return Dice(rolls=[random.randint(1, sides) for _ in range(count)])
