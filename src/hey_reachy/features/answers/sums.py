"""Works out a sum that is said in words, with the usual order of operations."""

import ast
import math
import operator
import re
from collections.abc import Callable

from hey_reachy.language.locale import Phrases, skill_table
from hey_reachy.language.wording import number_of, plain_words

MOST_WORDS = 40

_OPERATIONS: dict[type, Callable[[float, float], object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def formula_in(text: str) -> ast.expr | None:
    """None unless the whole text is numbers with operations between them."""
    signs: dict[str, str] = skill_table("answers")["signs"]
    for form, meant in skill_table("answers")["orders"].items():
        if found := re.fullmatch(form.replace("#", r"(\S+)"), text):
            text = meant.format(*found.groups())
    words, names, parts = text.split(), Phrases(",".join(signs)), []
    if len(words) > MOST_WORDS or not any(word[-1].isdigit() for word in words):
        return None
    while words:
        length = names.length_at(words)
        if not length and number_of(words[0]) is None:
            return None
        parts.append(signs[" ".join(words[:length])] if length else str(number_of(words[0])))
        words = words[length or 1 :]
    written = re.sub(r"root ([-\d.]+)", r"(\1) ** 0.5", " ".join(parts))
    written = re.sub(r"([\d.]+) percent", r"(\1 / 100)", written)
    try:
        formula = ast.parse(written, mode="eval").body
    except SyntaxError:
        return None
    is_plain = not any(isinstance(each, ast.Call | ast.Name) for each in ast.walk(formula))
    return formula if is_plain and isinstance(formula, ast.BinOp) else None


def worked_out(text: str) -> float:
    """Raises ArithmeticError where it has no answer."""
    spaced = re.sub(r"(?<=\d) ?([-+*/\u00d7\u00f7]) ?(?=\d)", r" \1 ", text)  # as a model writes it
    if set("()^") & set(text) or not (formula := formula_in(" ".join(plain_words(spaced)))):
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
