"""Mends a time that the speaker corrects in mid-sentence: "five minutes, no, ten"."""

from hey_reachy.language.locale import phrases
from hey_reachy.language.moments import TimeWords, time_words
from hey_reachy.language.wording import tidied, words_in
from hey_reachy.understanding.typed_values import MOST_WORDS_A_VALUE


def with_time_mended(request: str) -> str:
    """The request as if it had been said right. Empty where it corrects no time."""
    words = words_in(text := tidied(request))
    said = [word.plain for word in words]

    def pauses_before(index: int) -> bool:
        return index == len(said) or text[words[index - 1].end : words[index].start] != " "

    for marker in range(1, len(said)):
        start = len(said) - len(phrases("correcting", "hesitating").after_leading(said[marker:]))
        if not phrases("correcting").found_in(said[marker:start]):
            continue
        ends = range(min(len(said), start + MOST_WORDS_A_VALUE), start, -1)
        later = next(((end, when) for end in ends if (when := _time(said[start:end]))), None)
        runs = (
            (a, b) for b in range(marker, 0, -1) for a in range(max(0, b - MOST_WORDS_A_VALUE), b)
        )
        earlier = next(((a, b, when) for a, b in runs if (when := _time(said[a:b]))), None)
        if not (later and earlier):
            continue
        (first, last, wrong), (end, right) = earlier, later
        if last < marker and not (pauses_before(marker) and pauses_before(end)):
            continue  # "tell Sam at five that no two are alike"
        lead = f"{said[first]} " * (said[first] in phrases("time_openers"))
        mended = str(amended := wrong.amended_by(right))
        if wrong.is_a_bare_number and right.is_a_bare_number:
            mended = lead + right.clock
        elif amended.length:
            mended = (lead if lead == "for " or wrong.length else "in ") + mended
        between = text[words[last - 1].end : words[marker - 1].end]
        whole = f"{text[: words[first].start]}{mended}{between}{text[words[end - 1].end :]}"
        return with_time_mended(whole) or whole
    return ""


def _time(words: list[str]) -> TimeWords | None:
    if words[-1] in phrases("loose_ends", "time_openers", "bare_joins"):
        return None
    number = words[-1] if words[-1].isdigit() and len(words) == 1 else ""
    return time_words(" ".join(words)) or (TimeWords(clock=number) if number else None)
