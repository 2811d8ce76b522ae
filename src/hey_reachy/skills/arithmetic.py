"""Sums on two numbers. A model would guess at them."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from strands import tool

from hey_reachy.skills.skill import skill

SIGNIFICANT_DIGITS = 12
MOST_DECIMALS = 4
_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "times": operator.mul,
    "divided by": operator.truediv,
    "percent of": lambda share, whole: share * whole / 100,
}


@dataclass(eq=False)
class ArithmeticTools:
    @skill(effect="reads", is_always_on=True)
    @tool
    def calculate(
        self,
        first: float,
        operation: Literal["plus", "minus", "times", "divided by", "percent of"],
        second: float,
    ) -> str:
        """Do one sum on two numbers."""
        if operation == "divided by" and not second:
            return "Nothing can be divided by zero."
        exact = _OPERATIONS[operation](first, second)
        said = f"{round(exact, MOST_DECIMALS):.{SIGNIFICANT_DIGITS}g}"
        is_exact = said == f"{exact:.{SIGNIFICANT_DIGITS}g}"
        return f"That's {'' if is_exact else 'about '}{said}."
