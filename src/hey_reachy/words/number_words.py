"""Numbers as words, by the Unicode rules for the language."""

from functools import cache

from unicode_rbnf import FormatPurpose, RbnfEngine

from hey_reachy.words.locale import LANGUAGE


@cache
def _rules() -> RbnfEngine:
    return RbnfEngine.for_language(LANGUAGE)


def cardinal(number: int) -> str:
    return _rules().format_number(number, FormatPurpose.CARDINAL).text


def ordinal(number: int) -> str:
    return _rules().format_number(number, FormatPurpose.ORDINAL).text


def year(number: int) -> str:
    return _rules().format_number(number, FormatPurpose.YEAR).text
