"""What a model may not say: a number that it was not given, a deed that was not done, a promise."""

import re
from collections.abc import Iterable

from hey_reachy.language.locale import phrases
from hey_reachy.language.prose import sentences_of
from hey_reachy.language.wording import plain_words


def is_grounded(reply: str, sources: Iterable[str]) -> bool:
    """Whether each of its numbers is one from the sources, perhaps rounded."""
    text = " ".join(sources)
    known = [float(number) for number in _numbers(text)]
    known += [int(hour) % 12 or 12 for hour in re.findall(r"[T ](\d\d):\d\d", text)]
    return all(
        any(abs(float(said) - each) <= 0.501 * 10 ** -len(said.partition(".")[2]) for each in known)
        for said in _numbers(re.sub(r"(?<=\d),(?=\d{3}\b)", "", reply).replace("minus ", "-"))
    )


def honest_part(reply: str, *, has_acted: bool) -> str:
    """Without the sentences in which it is no robot, or claims or promises what no tool did."""
    kept = []
    for sentence in sentences_of(reply):
        words = plain_words(sentence)
        if not (phrases("not_the_robot").found_in(words) or (_claims(words) and not has_acted)):
            kept.append(sentence)
    return " ".join(kept)


def admits_it_cannot(reply: str) -> bool:
    return reply.endswith("?") or phrases("admitting", "negations").found_in(plain_words(reply))


def _claims(words: list[str]) -> bool:
    leads = phrases("deed_claims", "passive_claims")
    starts = (at + length for at in range(len(words)) if (length := leads.length_at(words, at)))
    return any(phrases("deeds").length_at(words, at) for at in starts)


def _numbers(text: str) -> list[str]:
    return re.findall(r"(?:(?<![\w:])-)?(?<![A-SU-Za-z\d.])\d+(?:\.\d+)?", text)
