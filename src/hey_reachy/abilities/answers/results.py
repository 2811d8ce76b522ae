"""The quick answers."""

from datetime import date, datetime
from decimal import Context, Decimal
from fractions import Fraction
from typing import Self

from hey_reachy.abilities.answers.measures import spoken_unit
from hey_reachy.skills.result import Result
from hey_reachy.words.locale import reply, result_words, table
from hey_reachy.words.moments import spoken_clock
from hey_reachy.words.number_words import cardinal, ordinal
from hey_reachy.words.wording import listed

SIGNIFICANT_DIGITS = 12
MOST_EXACT_DIGITS, MOST_EXACT_DECIMALS = 60, 12
LARGEST_DENOMINATOR = 100


def _figure(value: float, decimals: int) -> str:
    """With "about" if it is rounded. A tiny value keeps three digits."""
    rounded = round(value, decimals) if abs(value) >= 1 else float(f"{value:.{decimals}g}")
    said, exact = (float(f"{each:.{SIGNIFICANT_DIGITS}g}") for each in (rounded, value))
    written = f"{Decimal(str(said)).normalize():f}"
    return written if said == exact else result_words("about", value=written)


def _spoken_fraction(number: Fraction) -> str:
    whole, above = divmod(abs(number.numerator), below := number.denominator)
    names = table("words")["denominators"].get(str(below), f"{ordinal(below)}, {ordinal(below)}s")
    part = f"{cardinal(above)} {names.split(', ')[above > 1]}"
    said = listed([cardinal(whole), part]) if whole else part
    return result_words("below_zero", value=said) if number < 0 else said


class Sum(Result):
    value: float
    figure: str
    """Every digit of it, or else "about" and its first few decimals."""
    form: str = "sum"

    @classmethod
    def in_form(cls, number: Fraction | float, form: str) -> Self:
        figure = cls.of(number).figure
        if form == "sum_fraction":
            if isinstance(number, Fraction) and 1 < number.denominator <= LARGEST_DENOMINATOR:
                short = figure if figure[0] in "-0123456789" else _figure(float(number), 2)
                figure = result_words("fraction", words=_spoken_fraction(number), value=short)
            form = "sum"
        return cls(value=float(number), figure=figure, form=form)

    @classmethod
    def of(cls, number: Fraction | float) -> Self:
        if abs(number) >= 10 ** (MOST_EXACT_DIGITS - MOST_EXACT_DECIMALS):
            raise OverflowError
        digits, is_a_root = Context(prec=MOST_EXACT_DIGITS), isinstance(number, float)
        whole = digits.divide(*number.as_integer_ratio())
        if not is_a_root and (number * 10**MOST_EXACT_DECIMALS) % 1 == 0:
            return cls(value=float(number), figure=f"{whole:f}")
        kept = min(
            max(whole.adjusted(), -1) + 5, SIGNIFICANT_DIGITS if is_a_root else MOST_EXACT_DIGITS
        )
        about = f"{whole.normalize(Context(prec=kept)):f}"
        return cls(value=float(number), figure=result_words("about", value=about))

    @property
    def text(self) -> str:
        return result_words(self.form, value=self.figure)


class Conversion(Result):
    amount: float
    unit: str
    value: float
    to: str

    @property
    def text(self) -> str:
        amount = self.amount if abs(self.amount) >= 1 else float(f"{self.amount:.3g}")
        given = f"{amount:g} {spoken_unit(self.unit, self.amount)}"
        found = f"{_figure(self.value, 2)} {spoken_unit(self.to, round(self.value, 2))}"
        return result_words("conversion", given=given, found=found)


class TimeThere(Result):
    place: str
    zone: str
    now: str
    note: str = ""

    @property
    def text(self) -> str:
        now = datetime.fromisoformat(self.now)
        key = "time_there" if now.date() == date.today() else "time_and_day_there"
        return self.note + result_words(key, place=self.place, time=spoken_clock(now), now=now)


class Day(Result):
    date: str
    days_ahead: int

    @property
    def text(self) -> str:
        day, days = datetime.fromisoformat(self.date), self.days_ahead
        near = {0: "day_today", 1: "day_tomorrow", -1: "day_yesterday"}
        key = near.get(days, "day_ahead" if days > 0 else "day_past")
        return result_words(key, date=f"{reply('date', now=day)}, {day.year}", days=abs(days))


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
