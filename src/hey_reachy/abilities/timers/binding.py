"""Binds a clause's values for the timers' tools."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import get_args

from hey_reachy.abilities.timers import picking
from hey_reachy.abilities.timers.changes import Change
from hey_reachy.abilities.timers.timer import words_for
from hey_reachy.skills.plan import Arguments, Ask, Call, Steps
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import phrases, result_words
from hey_reachy.words.moments import TimeWords, time_words, times_in
from hey_reachy.words.reader import RETRACTED
from hey_reachy.words.wording import content_words, plain, plain_words

SURE_OF_ANOTHER_CHANGE = 0.9


def setting(wording: Wording) -> Steps:
    if wording.clause.way == "reminder" and all(each.role != "text" for each in wording.unused):
        _keep_the_task(wording)
    given = {"kind": "timer"} | wording.known if wording.known else {}
    way = wording.way("timer", "alarm", "wake", "reminder", usual="timer")
    if given and not (wording.is_a_sequel and _kinds(wording.text)):
        is_a_wake = given["kind"] == "alarm" and _is_for_waking(wording.attempts)
        way = "wake" if is_a_wake else given["kind"]
    elif given:  # "and an alarm at seven"
        given = {}
    wording.certainty = 1  # they differ in little more than the name
    given["kind"], before = "alarm" if way == "wake" else way, given.get("when", "")
    times = wording.take("time", "new_time", answers="when")
    if way == "timer" and len(times) == sum(e.role == "name" for e in wording.unused) > 1:
        pairs = zip(wording.take("name"), times, strict=True)  # the reader saw no cut between them
        timers = (
            {"label": name, "when": amended_time([when], is_a_length=True)} for name, when in pairs
        )
        return tuple(Call("set_timer", {"kind": way} | each) for each in timers)
    is_joined = f" and {''.join(times[-1:])}" in wording.text  # as in "at six and seven"
    *earlier, when = _attempts(times, is_joined=is_joined)
    is_a_task = way == "reminder" and not wording.known
    # "On the way home" is a part of the task, and a bare "on" has lost the rest of its time.
    is_cut = any(
        one.role == "time" and other.role == "text" and one.text in phrases("time_openers")
        for one, other in pairwise(wording.clause.values)
    )
    if is_a_task and when and (is_cut or not _is_a_time(when)):
        when, wording.unused = "", list(wording.clause.values)
    label = " ".join(each for each in wording.take("name") if content_words(each))
    if f"{label} {way}" not in wording.text:  # "the lasagna's going in", but "Poppy's timer"
        label = label.removesuffix("'s")
    text = wording.passage("text", *["time", "condition", "extra", "place"] * is_a_task)
    if wording.is_a_sequel and (label or text):  # another one, which shares only its kind
        given = {"kind": given["kind"]}
    if label and way == "reminder":
        label, text = "", result_words("for_another", name=label, words=text) if text else label
    given |= {name: each for name, each in (("label", label), ("reminder", text)) if each}
    if when:
        attempts = [before, *wording.take(RETRACTED), *earlier, when]
        when = amended_time(attempts, is_a_length=way == "timer")
        given["when"] = (picking.waking(when) or "") if way == "wake" else when
    if times_in(given.get("when", "")):
        return (Call("set_timer", given),)
    given.pop("when", None)
    question = result_words("how_long" if way == "timer" else "when")
    return (Ask(question, Call("set_timer", given), "when"),)


def _keep_the_task(wording: Wording) -> None:
    """Its words are not taken back unless others take their place."""
    wording.unused = [
        replace(each, role="text") if each.role == RETRACTED and not time_words(each.text) else each
        for each in wording.unused
    ]
    wording.clause = replace(wording.clause, values=tuple(wording.unused))


def listing(wording: Wording) -> Steps:
    return (Call("list_timers", _which(wording)),)


def cancelling(wording: Wording) -> Steps:
    day = {"day": result_words("next_ring")} if wording.clause.way == "skip" else {}
    values, words = wording.unused, plain_words(wording.text)
    are_several = len(values) > 1 and all(
        one.role == other.role and "and" in words[one.places.stop : other.places.start]
        for one, other in pairwise(values)
    )
    if are_several:  # "the rice one and the egg one"
        names = wording.take("name", "text", "time")
        each = (" ".join([name, *_kinds(wording.text)[:1]]) for name in names)
        return tuple(Call("cancel_timer", {"which": which} | day) for which in each)
    return (Call("cancel_timer", _which(wording) | day),)


def changing(wording: Wording) -> Steps:
    change = wording.way(*get_args(Change))
    if wording.known and (wording.asked_for or wording.certainty < SURE_OF_ANOTHER_CHANGE):
        change, wording.certainty = wording.known["change"], 1
    is_a_length = change in ("add", "subtract", "snooze")
    when = wording.words("new_time", *["time"] * bool(wording.known), answers="when")
    when = when or wording.words(*["time"] * is_a_length)
    given = wording.known | {"change": change} | _which(wording)
    if when and change in ("pause", "resume"):
        wording.unused += [each for each in wording.clause.values if each.role == "new_time"]
        return (Call("change_timer", given),)
    if when and change == "restart":
        given["change"] = "move"  # "reset the timer to ten minutes"
    if when:
        attempts = [wording.known.get("when", ""), *wording.take(RETRACTED), when]
        given["when"] = amended_time(attempts, is_a_length=is_a_length)
        if not time_words(given["when"]):
            given.pop("when")
    return (Call("change_timer", given),)


def _which(wording: Wording) -> Arguments:
    """A follow-up that names only a day or a name keeps the kind."""
    kinds = _kinds(wording.text) or ["alarm"] * _is_for_waking([wording.text])
    pick, named = wording.words("amount"), wording.words("name", "text", "time")
    if wording.known and not (pick or named):
        return {key: each for key, each in wording.known.items() if key == "which"}
    kinds = kinds or _kinds(wording.known.get("which", ""))
    which = " ".join(filter(None, [pick, named, *kinds]))
    said = plain_words(wording.text)
    before_the_kind = said[: words_for("kinds").index_in(said)]
    is_it = not (pick or named) and words_for("it").found_in(before_the_kind)
    return {"which": f"{result_words('it')} {which}".strip() if is_it else which}


def _kinds(text: str) -> list[str]:
    """The first that is named, and any joined to it. A later one is a part of the reason."""
    words = phrases("determiners").removed_from(plain_words(text))
    kinds = words_for("kinds")
    rest = words[kinds.index_in(words) :]
    joined = takewhile(lambda word: word in kinds or word in phrases("bare_joins"), rest)
    return [word for word in joined if word in kinds]


def _is_for_waking(attempts: Sequence[str]) -> bool:
    return any(words_for("waking").found_in(plain_words(each)) for each in attempts)


def _attempts(said: list[str], *, is_joined: bool) -> list[str]:
    """A bare number after a whole time amends it: "five minutes, no, ten" is not 5:10."""
    before = time_words(said[-2]) if said[1:] and plain(said[-1]).isdigit() else None
    is_amended = before and (before.length or before.clock) and not is_joined
    return said[-2:] if is_amended else [" ".join(said)]


def _is_a_time(said: str) -> bool:
    """ "Bake it at 200" is not at two."""
    times = times_in(said)
    return bool(times) and not any(len(e.clock) == 3 and e.is_a_bare_number for e in times)


def amended_time(attempts: list[str], *, is_a_length: bool = False) -> str:
    """Each of them amends the one before, so "7 am" and then "half past" make 7:30 am."""
    *earlier, said = map(plain, attempts)
    bare = " ".join(words_for("before_a_number").after_leading(said.split()))
    if not (known := [each for text in earlier for each in times_in(text)[-1:]]):
        return picking.minutes(bare) or said if is_a_length and bare.isdigit() else said
    before = known[0]
    if before.length and words_for("before_a_clock").opens(said.split()):
        return said  # "at six" is no six minutes
    for each in known[1:]:
        before = before.amended_by(each)
    later = [TimeWords(clock=bare)] if bare.isdigit() else times_in(said)
    return " and ".join(str(before.amended_by(each)) for each in later)
