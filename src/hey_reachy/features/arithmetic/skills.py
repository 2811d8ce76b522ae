"""Sums on two numbers. A model would guess at them."""

import operator
from collections.abc import Callable
from typing import Literal

from hey_reachy.language.locale import result_words
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.toolbox import built_in

SIGNIFICANT_DIGITS = 12
MOST_DECIMALS = 4
_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "times": operator.mul,
    "divided by": operator.truediv,
    "percent of": lambda share, whole: share * whole / 100,
}


class Sum(Result):
    value: float

    @property
    def text(self) -> str:
        said = f"{round(self.value, MOST_DECIMALS):.{SIGNIFICANT_DIGITS}g}"
        is_exact = said == f"{self.value:.{SIGNIFICANT_DIGITS}g}"
        return result_words("sum" if is_exact else "rounded_sum", value=said)


class ArithmeticSkills:
    @built_in(effect="reads", is_always_on=True)
    def calculate(
        self,
        first: float,
        operation: Literal["plus", "minus", "times", "divided by", "percent of"],
        second: float,
    ) -> Result:
        """Do one sum on two numbers."""
        if operation == "divided by" and not second:
            return Sentence(words=result_words("division_by_zero"))
        return Sum(value=_OPERATIONS[operation](first, second))
