"""Tells from a tool's name and description whether it only finds something out."""

from hey_reachy.language.locale import phrases
from hey_reachy.language.wording import plain_words, stem


def sounds_like_reading(spoken_name: str, summary: str, is_switch: bool) -> bool:
    """In doubt it does not. `is_switch` is for a tool that must be given true or false."""
    name, words = plain_words(spoken_name), _with_base_verb(plain_words(summary))
    verbs, readers, readings = phrases("verbs"), phrases("reading_verbs"), phrases("readings")
    names_a_reading = readings.found_in(name[-1:])  # as "print progress" does
    is_a_deed = phrases("light_verbs", "undoing", "resetting").opens(name) or not names_a_reading
    if verbs.opens(name) and is_a_deed:
        return False
    if readers.length_at(words) >= max(1, verbs.length_at(words)):  # "check in" is a deed
        is_two_way = phrases("two_way_verbs").opens(words) and not names_a_reading
        joins = (at for at, word in enumerate(words) if word in phrases("bare_joins"))
        does_more = any(
            verbs.length_at(words, at + 1)
            and not readings.length_at(words, at + 1)
            and phrases("determiners").length_at(words, at + 2)
            for at in joins
        )
        return not (does_more or (is_two_way and phrases("to_elsewhere").found_in(words)))
    is_an_order = verbs.opens(words) or phrases("determiners").opens(words[1:])
    if is_switch or (is_an_order and not readings.found_in(words[:2])):
        return False
    return readers.opens(name) or readings.found_in([*name, *words[:3]])


def _with_base_verb(words: list[str]) -> list[str]:
    """ "Returns the level" becomes "return the level"."""
    if not (words and words[0].endswith(tuple(phrases("present_endings").all))):
        return words
    verbs = {stem(verb): verb for verb in phrases("verbs", "reading_verbs").all}
    return [verbs.get(stem(words[0]), words[0]), *words[1:]]
