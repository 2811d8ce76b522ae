"""Works out a sum exactly, with the usual order of operations. It drops no sign or word."""

import ast
import operator
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

from hey_reachy.skills.result import Result, Sentence
from hey_reachy.words.amounts import exact_fraction_of, fraction_of
from hey_reachy.words.locale import Phrases, phrases, result_words, skill_table, table
from hey_reachy.words.number_words import cardinal, ordinal
from hey_reachy.words.wording import FRACTION_SIGNS, listed, number_of, plain, tidied

MOST_WORDS = 40
MOST_FRACTION_WORDS = 4
MOST_BITS = 1000  # of a power
SIGNIFICANT_DIGITS = 12
MOST_EXACT_DIGITS, MOST_EXACT_DECIMALS = 60, 12
LARGEST_DENOMINATOR = 100

Number = Fraction | float
"""A float is a root that is not exact."""

_OPERATIONS: dict[type, Callable[[Number, Number], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.MatMult: lambda one, other: max(one - other, other - one),
}
RAISED = "[\u2070\u00b9\u00b2\u00b3\u2074-\u2079]+"
_FIGURE = r"\d{1,30}(?:\.\d{1,30})?"
_HELD = r"\([\d/]+\)"  # a number, as `_in_signs` writes it
_PARTS = "|".join(Phrases(",".join(table("words")["denominators"].values())).all)
_OPERAND = rf"(\S+|(?:\d+ and )?(?:an?|\d+) (?:{_PARTS}))"


class Unreadable(ValueError):
    pass


class Sum(Result):
    value: float
    figure: str
    """Every digit of it, or else "about" and its first few decimals."""
    form: str = "sum"

    @property
    def text(self) -> str:
        return result_words(self.form, value=self.figure)


def may_be_a_sum(text: str) -> bool:
    """For plain words, which have lost signs such as ^, so two bare numbers may be one too."""
    words = text.split()
    rest = Phrases(",".join(skill_table("answers")["signs"])).removed_from(words)
    has_only_figures = rest[1:] and all(word.lstrip("-")[:1].isdigit() for word in rest)
    return "/".join(words) not in _said("sayings") and bool(has_only_figures or _formula_in(text))


@dataclass(frozen=True)
class Problem:
    formula: ast.expr | None
    """None for words that are no sum."""
    form: str = "sum"
    """How the answer is said."""

    def __str__(self) -> str:
        return ast.unparse(self.formula) if self.formula else "no sum"


def problem_in(text: str) -> Problem:
    try:
        words = plain(_in_words(text))
    except Unreadable:
        return Problem(None)
    forms = (key for key, form in skill_table("answers")["forms"].items() if re.search(form, words))
    has_fractions = re.findall(rf"\d/\d|\b(?:{_PARTS})\b", words)[1:]
    return Problem(_formula_in(words), next(forms, "sum_fraction" if has_fractions else "sum"))


def worked_out(problem: Problem) -> Result:
    try:
        return _sum_of(_value(problem.formula), problem.form)
    except Unreadable:
        return Sentence(words=result_words("unreadable_sum"))
    except ZeroDivisionError:
        return Sentence(words=result_words("division_by_zero"))
    except ArithmeticError:
        return Sentence(words=result_words("no_answer"))


def _sum_of(number: Number, form: str) -> Sum:
    figure = _exact_figure(number)
    if form == "sum_fraction":
        if isinstance(number, Fraction) and 1 < number.denominator <= LARGEST_DENOMINATOR:
            short = figure if figure[0] in "-0123456789" else rounded_figure(float(number), 2)
            figure = result_words("fraction", words=_spoken_fraction(number), value=short)
        form = "sum"
    return Sum(value=float(number), figure=figure, form=form)


def amount_of(text: str) -> float | None:
    """For a text such as "3", "a" or "two thirds of a"."""
    fraction = fraction_of(" ".join(_said("after_a_fraction").before_trailing(text.split())))
    text = re.sub(r"^([1-9]) ([1-9]\d)$", r"\1\2", text)  # an oven is at "three fifty"
    amount: float | None = skill_table("answers")["amounts"].get(text, number_of(text))
    return fraction if amount is None else amount


def _said(name: str) -> Phrases:
    return Phrases(skill_table("answers")["sums"][name])


def _in_words(text: str) -> str:
    """Each sign as a word, so that the plain form drops none."""
    text = re.sub(FRACTION_SIGNS, _in_figures, tidied(text).replace("**", "^"))
    text = re.sub(RAISED, lambda digits: f"^{unicodedata.normalize('NFKC', digits[0])}", text)
    if "^" in text or re.search(r"/ *\d+/", text):  # neither 3/2^2 nor 100 / 5/2 holds a fraction
        text = text.replace("/", " / ")
    for sign, words in skill_table("answers")["written"].items():
        text = re.sub(sign, f" {words} ", text)
    if re.search(r"[^\w\s.,/'%$£€-]|_|\d,(?!\d{3}\b)\d|\.\d*\.\d", text.rstrip("?= ")):
        raise Unreadable
    kinds_of_money = skill_table("answers")["money"]["kinds"]
    if sum(bool(re.search(each, text.lower())) for each in kinds_of_money) > 1:
        raise Unreadable
    return text


def _in_figures(sign: re.Match[str]) -> str:
    return " " + unicodedata.normalize("NFKC", sign[0]).replace("\u2044", "/")


def _formula_in(text: str) -> ast.expr | None:
    """None unless the whole text is numbers with operations between them."""
    text = re.sub(rf"(?<=\d) (?:{'|'.join(skill_table('answers')['money']['kinds'])})\b", "", text)
    for form, meant in skill_table("answers")["orders"].items():
        if (found := re.fullmatch(form.replace("#", _OPERAND), text)) and not fraction_of(text):
            text = meant.format(*found.groups())
    words = text.split()
    if len(words) > MOST_WORDS:
        return None
    if lead := _said("average").length_at(words):
        numbers = [_in_signs([word]) for word in words[lead:] if word != "and"]
        written = f"({' + '.join(numbers)}) / {len(numbers)}" if all(numbers) else ""
    else:
        written = _in_signs(words)
    if not written or (re.fullmatch(f"-?{_HELD}", written) and "/" not in text):
        return None
    written = re.sub(rf"root(\d) (-?{_HELD}|\( .*? \))", r"((\2) ** (1/\1))", written)
    written = re.sub(rf"/ ((?:{_HELD}|\d)(?: percent)? of \S+)", r"/ (\1)", written)
    written = written.replace("of", "*")
    try:
        formula = ast.parse(re.sub(rf"({_HELD}) percent", r"(\1 / 100)", written), mode="eval").body
    except SyntaxError:
        return None
    is_plain = not any(isinstance(e, ast.Call | ast.Name | ast.Tuple) for e in ast.walk(formula))
    return formula if is_plain else None


def _in_signs(words: list[str]) -> str:
    """Empty if a word is neither a number nor an operation."""
    signs: dict[str, str] = skill_table("answers")["signs"]
    names, parts = Phrases(",".join(signs)), []
    while words:
        sizes = range(min(len(words), MOST_FRACTION_WORDS), 0, -1)
        fractions = ((n, exact_fraction_of(" ".join(words[:n]))) for n in sizes)
        size, fraction = next((each for each in fractions if each[1] is not None), (0, None))
        if length := names.length_at(words):
            parts.append(signs[" ".join(words[:length])])
        elif fraction is not None:
            is_a_share = phrases("of").opens(words[size:])
            parts += [_held(fraction, words[0]), *["of"] * is_a_share]
            length = size + is_a_share
        elif re.fullmatch(f"-?{_FIGURE}", words[0]):
            parts.append(_held(Fraction(words[0]), words[0]))
        else:
            return ""
        words = words[length or 1 :]
    return " ".join(parts)


def _held(number: Fraction, word: str) -> str:
    """Its sign stands outside, as "5 minus 3" is the words 5 and -3."""
    return f"{'-' * word.startswith('-')}({abs(number)})"


def _value(part: ast.expr | None) -> Number:
    match part:
        case ast.Constant(value=int(number)):
            return Fraction(number)
        case ast.UnaryOp(op=ast.USub()):
            return -_value(part.operand)
        case ast.BinOp(op=ast.Pow()):
            return _power(_value(part.left), _value(part.right))
        case ast.BinOp() if type(part.op) in _OPERATIONS:
            return _OPERATIONS[type(part.op)](_value(part.left), _value(part.right))
    raise Unreadable


def _power(base: Number, exponent: Number) -> Number:
    if max(map(abs, base.as_integer_ratio())).bit_length() * abs(float(exponent)) > MOST_BITS:
        raise OverflowError
    if base < 0 and isinstance(exponent, Fraction) and exponent.denominator % 2:
        return (-1 if exponent.numerator % 2 else 1) * _power(-base, exponent)
    if isinstance(power := base**exponent, complex):
        raise ArithmeticError
    if isinstance(power, float) and isinstance(exponent, Fraction) and exponent.denominator < 10:
        whole = Fraction(power).limit_denominator(10**6)
        return whole if whole**exponent.denominator == base**exponent.numerator else power
    return power


def rounded_figure(value: float, decimals: int) -> str:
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


def _exact_figure(number: Number) -> str:
    if abs(number) >= 10 ** (MOST_EXACT_DIGITS - MOST_EXACT_DECIMALS):
        raise OverflowError
    digits, is_a_root = Context(prec=MOST_EXACT_DIGITS), isinstance(number, float)
    whole = digits.divide(*number.as_integer_ratio())
    if not is_a_root and (number * 10**MOST_EXACT_DECIMALS) % 1 == 0:
        return f"{whole:f}"
    most = SIGNIFICANT_DIGITS if is_a_root else MOST_EXACT_DIGITS
    kept = min(max(whole.adjusted(), -1) + 5, most)
    return result_words("about", value=f"{whole.normalize(Context(prec=kept)):f}")
