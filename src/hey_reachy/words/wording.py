"""Puts text into one plain form, and puts lists and people's own words into a reply."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from jellyfish import metaphone
from snowballstemmer import stemmer
from text_to_num import find_numbers

from hey_reachy.words.locale import LANGUAGE, Phrases, phrases, reply, table

FRACTION_SIGNS = r"[\u00bc-\u00be\u2150-\u215e]"
_FRACTION_SIGN = re.compile(rf"(?:(\d{{1,4}}) ?)?({FRACTION_SIGNS})")
_WORD = re.compile(
    rf"(?<!\w)(?:\d{{1,4}} ?)?{FRACTION_SIGNS}|(?<!\S)\.\d+(?!\w)|"
    # 3/4 and 13.5.2027 are one word each, so that no part of them passes for a number.
    r"(?:\d\d?([-.])\d\d?\1\d{4}|(?:(?<!\w)-)?[\d.]*\d(?:/[\d.]*\d)+)(?!\w)"
    r"|(?:(?<!\w)-)?\d+(?:,\d{3}\b)*(?:\.\d+)?(?!\w)|\w+(?:'\w+)*|[°&%]"
    r"|(?<=\d)[+*\u00d7\u00f7](?= ?\d)|(?<=\d )[-+*/\u00d7\u00f7](?= \d)"  # the signs of a sum
)
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")


class Word(NamedTuple):
    plain: str
    start: int
    end: int
    """In characters of the tidied text."""


def tidied(text: str) -> str:
    """Only its typography changes, so a part of it is still in the person's own words."""
    usual = {"\u2019": "'", "\u2212": "-", "\u2026": "...", "\u2103": "°C", "\u2109": "°F"}
    return " ".join(unicodedata.normalize("NFC", text).translate(str.maketrans(usual)).split())


def as_said(text: str, words: Sequence[Word], start: int, end: int) -> str:
    """Those of its words, with the signs beside them, as in "$5" and "C++"."""
    begin, finish = words[start].start, words[end - 1].end
    before = text[words[start - 1].end if start else 0 : begin]
    after = text[finish : words[end].start if end < len(words) else None]
    # A sign that touches another word is that word's. `words` may lack some, such as "please".
    before = re.sub(r"^.*\w\S*" if re.search(r"\w", before) else r"^\S*" * bool(start), "", before)
    after = re.sub(
        r"\S*\w.*$" if re.search(r"\w", after) else r"\S*$" * (end < len(words)), "", after
    )
    said = re.sub(r"^(?:[,:;\s]|[-\u2013\u2014] )+", "", before) + text[begin:finish]
    has_a_figure = any(map(str.isdigit, text[words[end - 1].start : finish]))  # "5!", "Pa55word!"
    return said + re.sub(rf"(?:[,:;.?\s\u2013\u2014{'' if has_a_figure else '!'}]| -)+$", "", after)


def _plain_form(word: str) -> str:
    if fraction := _FRACTION_SIGN.fullmatch(word):
        return f"{int(fraction[1] or 0) + unicodedata.numeric(fraction[2]):g}"
    is_raised = any(each.isdigit() and not each.isdecimal() for each in word)  # 5² is not 52
    word = word if is_raised else unicodedata.normalize("NFKC", word)
    return re.sub(r"^\.(?=\d)", "0.", word).lower().replace(",", "")


def words_in(text: str) -> list[Word]:
    """Of a tidied text: in lower case, with numbers as digits."""
    found = [Word(_plain_form(m[0]), *m.span()) for m in _WORD.finditer(text)]
    words = _with_digits(_respelled(found), text)
    for index in reversed(range(len(words) - 1)):
        sign, number = words[index : index + 2]
        if sign.plain in phrases("minus") and number.plain[0].isdigit():
            words[index : index + 2] = [Word(f"-{number.plain}", sign.start, number.end)]
    return words


def plain_words(text: str) -> list[str]:
    return [word.plain for word in words_in(tidied(text))]


def plain(text: str) -> str:
    """Lower case, with numbers as digits, and no punctuation but apostrophes and minus signs."""
    return " ".join(plain_words(text))


def number_of(word: str) -> float | None:
    if not _NUMBER.fullmatch(word):
        return None
    return int(number) if (number := float(word)).is_integer() else number


@cache
def _respellings() -> Phrases:
    return Phrases(",".join(table("words")["respellings"]))


def _respelled(words: list[Word]) -> list[Word]:
    said, kept, index = [word.plain for word in words], [], 0
    while index < len(words):
        length = _respellings().length_at(said, index) or 1
        old, end = " ".join(said[index : index + length]), words[index + length - 1].end
        new = table("words")["respellings"].get(old, old)
        kept += [Word(each, words[index].start, end) for each in new.split()]
        index += length
    return kept


@dataclass
class _Numeral:
    """A token, as text2num takes it."""

    word: str
    follows_a_pause: bool

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return self.follows_a_pause

    def not_a_number_part(self) -> bool:
        """Ordinals stay words, since a "twenty second timer" is no 22nd."""
        return self.word.endswith(tuple(phrases("ordinal_endings").all))


def _with_digits(words: list[Word], text: str) -> list[Word]:
    gaps = ["", *(text[one.end : other.start].strip(" -") for one, other in pairwise(words))]
    numerals = [_Numeral(word.plain, bool(gap)) for word, gap in zip(words, gaps, strict=False)]
    for number in reversed(find_numbers(numerals, LANGUAGE, threshold=0)):
        start, end = words[number.start].start, words[number.end - 1].end
        words[number.start : number.end] = [Word(number.text, start, end)]
    return words


@lru_cache(maxsize=16_384)
def stem(word: str) -> str:
    """Alike for the forms of one word, such as "close", "closes" and "closed"."""
    return str(stemmer("english").stemWord(word))  # one stemmer cannot serve two threads


def stems(words: Iterable[str]) -> frozenset[str]:
    """Of the words that tell one sentence from another."""
    return frozenset(stem(word) for word in words if word not in phrases("small_words"))


def content_words(text: str) -> frozenset[str]:
    return stems(plain_words(text.replace("_", " ")))


def signs_in(text: str) -> frozenset[str]:
    """Those that the plain form drops, and that are no punctuation, as in "C++" and "$5"."""
    return frozenset(re.findall(r"[^\w\s.,:;!?'\"\u2019&-]", text))


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the capitals of names."""
    return text[:1].upper() + text[1:]


def some_of(items: Sequence[str], most: int = 3, conjunction: str = "and") -> str:
    more = len(items) - most
    return listed([*items[:most], reply("more", count=more)] if more > 0 else items, conjunction)


def to_you(text: str) -> str:
    """Someone's own words, as the robot would say them back."""
    turned: dict[str, str] = table("words")["to_you"]
    return re.sub(rf"(?i)\b(?:{'|'.join(turned)})\b(?!')", lambda m: turned[m[0].lower()], text)


def sound_of(words: Iterable[str]) -> str:
    """Alike for plain words that sound alike, however they are spelled or spaced."""
    return "".join(metaphone(word) or word for word in words)
