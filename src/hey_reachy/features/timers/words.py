"""This feature's word lists, from the locale."""

from hey_reachy.language.locale import Phrases, own_phrases


def words_for(*names: str) -> Phrases:
    return own_phrases("timers", *names)
