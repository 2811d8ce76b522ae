"""Works out a sum that is said in words, with the usual order of operations."""

import ast
import math
import operator
import re
from collections.abc import Callable

from hey_reachy.language.fractions import fraction_of
from hey_reachy.language.locale import Phrases, phrases, skill_table
from hey_reachy.language.wording import number_of, plain

MOST_WORDS = 40
MOST_FRACTION_WORDS = 4

_OPERATIONS: dict[type, Callable[[float, float], object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def formula_in(text: str) -> ast.expr | None:
    """None unless the whole text is numbers with operations between them."""
    for form, meant in skill_table("answers")["orders"].items():
        if found := re.fullmatch(form.replace("#", r"(\S+)"), text):
            text = meant.format(*found.groups())
    words = text.split()
    if len(words) > MOST_WORDS or text in _said("sayings"):
        return None
    if not any(word[-1].isdigit() for word in words):
        return None
    written = _average(words) or _in_signs(words)
    written = re.sub(r"root ([-\d.]+)", r"(\1) ** 0.5", written)
    written = re.sub(r"/ ([\d.]+(?: percent)? of \S+)", r"/ (\1)", written).replace("of", "*")
    written = re.sub(r"([\d.]+) percent", r"(\1 / 100)", written)
    try:
        formula = ast.parse(written, mode="eval").body
    except SyntaxError:
        return None
    is_plain = not any(isinstance(each, ast.Call | ast.Name) for each in ast.walk(formula))
    is_a_sum = isinstance(formula, ast.BinOp) or "/" in text
    return formula if is_plain and is_a_sum else None


def amount_of(text: str) -> float | None:
    """For a text such as "3", "a" or "two thirds of a"."""
    fraction = fraction_of(" ".join(_said("after_a_fraction").before_trailing(text.split())))
    amount: float | None = skill_table("answers")["amounts"].get(text, number_of(text))
    return fraction if amount is None else amount


def _said(name: str) -> Phrases:
    return Phrases(skill_table("answers")["sums"][name])


def _average(words: list[str]) -> str:
    lead = _said("average").length_at(words)
    numbers = [number_of(word) for word in words[lead:] if word != "and"]
    is_one = lead and numbers and None not in numbers
    return f"({' + '.join(map(str, numbers))}) / {len(numbers)}" if is_one else ""


def _in_signs(words: list[str]) -> str:
    """Empty if a word is neither a number nor an operation."""
    signs: dict[str, str] = skill_table("answers")["signs"]
    names, parts = Phrases(",".join(signs)), []
    while words:
        sizes = range(min(len(words), MOST_FRACTION_WORDS), 0, -1)
        if length := names.length_at(words):
            parts.append(signs[" ".join(words[:length])])
        elif length := next((n for n in sizes if fraction_of(" ".join(words[:n])) is not None), 0):
            is_a_share = phrases("of").opens(words[length:])
            parts += [f"{fraction_of(' '.join(words[:length])):.17f}", "of" * is_a_share]
            length += is_a_share
        elif (number := number_of(words[0])) is not None:
            parts.append(str(number))
        else:
            return ""
        words = words[length or 1 :]
    return " ".join(parts)


def worked_out(text: str) -> float:
    """Raises ArithmeticError where it has no answer."""
    spaced = re.sub(r"(?<=\d) ?([-+*/\u00d7\u00f7]) ?(?=\d)", r" \1 ", text)  # as a model writes it
    formula = formula_in(plain(text)) or formula_in(plain(spaced))
    if set("()^") & set(text) or not formula:
        raise ValueError("Give numbers with plus, minus, times, divided by or percent of between.")
    return _value(formula)


def _value(part: ast.expr) -> float:
    match part:
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(op=ast.USub()):
            return -_value(part.operand)
        case ast.UnaryOp():
            return _value(part.operand)
        case ast.BinOp():
            value = _OPERATIONS[type(part.op)](_value(part.left), _value(part.right))
            if isinstance(value, float) and math.isfinite(value):
                return value
    raise ArithmeticError
