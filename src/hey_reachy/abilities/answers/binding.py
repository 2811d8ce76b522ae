"""Binds a clause's values for the quick answers."""

from datetime import date

from hey_reachy.abilities.answers.measures import quantity_in
from hey_reachy.abilities.answers.sums import amount_of, may_be_a_sum
from hey_reachy.abilities.answers.times import date_in
from hey_reachy.skills.plan import Call, Say, Steps
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import own_phrases, phrases, result_words
from hey_reachy.words.moments import time_words
from hey_reachy.words.periods import time_words_in
from hey_reachy.words.reader import Act
from hey_reachy.words.wording import plain, plain_words

FACT_NAMES_THE_DAY = 0.6  # its score


def sum_(wording: Wording) -> Steps:
    """One that goes on, as "and times two" does, begins with the last answer."""
    said = wording.passage("text", "amount", answers="expression")
    last = [word for word in plain_words(wording.last_reply) if word[-1].isdigit()]
    if wording.known and last and "about" not in wording.last_reply and not _is_a_sum(said):
        pointed = [last[-1] if e in phrases("last_answer") else e for e in plain_words(said)]
        said = next(filter(_is_a_sum, (" ".join(pointed), f"{last[-1]} {said}")), said)
    return (Call("calculate", {"expression": said} if said else {}),)


def conversion(wording: Wording) -> Steps:
    said = wording.words("amount", answers="unit")
    given = dict(wording.known)
    if quantity := quantity_in(said):
        given["amount"], given["unit"] = quantity
    elif (amount := amount_of(plain(said))) is not None:
        given["amount"] = amount
    elif said:
        return (Say(result_words("no_unit", words=said)),)
    units = wording.take("unit", answers="to")
    if units[1:] and "unit" not in given:  # "how many grams in a pound"
        given["unit"] = units.pop()
    named = {"to": " ".join(units), "food": wording.words("name")}
    return (Call("convert_units", given | {k: each for k, each in named.items() if each}),)


def elsewhere(wording: Wording) -> Steps:
    places, at = wording.take("place", answers="place"), wording.words("time")
    given = wording.known | dict(zip(("place", "other"), places[::-1], strict=False))
    when = time_words(at)
    if when and when.clock:
        given["at"] = at
    if wording.clause.way == "difference":
        given["is_difference"] = True
    return (Call("time_in", given),)


def day(wording: Wording) -> Steps:
    way = wording.way("date", "clock", "until", "since", "past", usual="date")
    said, name = wording.words("time"), wording.words("name")
    if not (said or name) and way == "date" and wording.clause.act != Act.SEQUEL:
        found = time_words_in(plain_words(wording.text)) or ""  # the reader may miss it in a story
        said = found if found and date_in(found, date.today()) else ""
    refers_back = phrases("referring_back").found_in(plain_words(wording.text))
    is_that_day = way == "date" and wording.last_tool == "find_day" and refers_back
    if not said and (name or is_that_day or way not in ("date", "clock")):
        # "Mia's birthday" is in a fact, and "until it" in the last reply.
        facts = [fact for score, fact in wording.facts_on(name) if score >= FACT_NAMES_THE_DAY]
        source = facts[0] if name and facts else name or wording.last_reply
        is_a_date = date_in(plain(name), date.today())
        said = name if is_a_date else time_words_in(plain_words(source)) or ""
        if not said:
            return (Say(result_words("no_date")),)
    if wording.known:
        return (Call("find_day", wording.known | {"day": said}),)
    given = {"day": said, "asks": way if way in ("clock", "until") else "date"}
    is_it = way == "date" and own_phrases("answers", "checking").opens(plain_words(wording.text))
    flags = {"is_past": way in ("since", "past"), "is_it": is_it}
    return (Call("find_day", given | {name: True for name in flags if flags[name]}),)


def _is_a_sum(text: str) -> bool:
    return may_be_a_sum(plain(text))
