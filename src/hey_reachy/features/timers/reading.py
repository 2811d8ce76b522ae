"""Reads the values for a timer's tools out of free wording, with no model."""

from dataclasses import dataclass

from hey_reachy.features.timers import slots
from hey_reachy.features.timers.words import words_for
from hey_reachy.language.lengths import length_in
from hey_reachy.language.locale import Phrases, phrases, reply, result_words, skill_table
from hey_reachy.language.moments import TimeWords, times_in
from hey_reachy.language.wording import as_said, plain_words, stems, tidied, words_in
from hey_reachy.skills.plan import Arguments, Ask, Call, Say, Steps, Wording

_FRAME = ("politeness", "asking", "wishing", "wondering", "correcting")


def read_setting(wording: Wording) -> Steps:
    """Empty where later words, which should amend the time, are no time."""
    given = dict(wording.known) or _setting_in(wording.context or wording.text)
    said = plain_words(wording.text)
    is_for_one = "when" in given or words_for("setting", "reminding", "waking").found_in(said)
    is_denied = given.get("kind") != "reminder" and phrases("negations").found_in(said)
    if not wording.known and (is_denied or not is_for_one):
        return (Say(reply("cannot")),)
    for later in wording.corrections:
        if when := _amended(given, later):
            given["when"] = when
        elif wording.known:
            return ()
        else:
            given.pop("when", None)
    call = Call("set_timer", given)
    question = result_words("how_long" if given.get("kind") == "timer" else "when")
    return (call if "when" in given else Ask(question, call, "when"),)


def read_listing(wording: Wording) -> Steps:
    return (Call("list_timers", {"which": _naming(wording)}),)


def read_cancelling(wording: Wording) -> Steps:
    return (Call("cancel_timer", {"which": _naming(wording)}),)


def read_change(wording: Wording) -> Steps:
    """Its last time is the new one, as in "move my 7 am alarm to 8"."""
    if wording.known:
        when = _amended(wording.known | {"when": ""}, wording.attempts[-1])
        return (Call("change_timer", wording.known | {"when": when}),) if when else ()
    said = plain_words(wording.text)
    changes = skill_table("timers")["changes"].items()
    if not (change := next((name for name, each in changes if Phrases(each).found_in(said)), "")):
        is_a_new_one = words_for("new_one").found_in(said)
        return read_setting(wording) if is_a_new_one else (Say(reply("cannot")),)
    runs = [] if change in ("pause", "resume", "restart") else _runs_in(said)
    lengths = [each for each in runs if slots.length(each.words)]
    new = (runs if change == "move" else lengths)[-1:]
    rest = [*said[: new[0].start], *said[new[0].end :]] if new else said
    rest = Phrases(",".join(each for _, each in changes)).removed_from(rest)
    given = {"which": _naming(Wording(" ".join(rest))), "change": change}
    return (Call("change_timer", given | {"when": new[0].words if new else ""}),)


@dataclass(frozen=True)
class _Run:
    start: int
    end: int
    words: str


def _runs_in(said: list[str]) -> list[_Run]:
    """The parts that plainly are times, from the left."""
    runs, start = [], 0
    while start < len(said):
        ends = range(min(len(said), start + slots.MOST_TIME_WORDS), start, -1)
        parts = (_Run(start, end, " ".join(said[start:end])) for end in ends)
        run = next((each for each in parts if _is_plainly_a_time(each.words)), None)
        runs += [run] if run else []
        start = run.end if run else start + 1
    return runs


def _is_plainly_a_time(words: str) -> bool:
    if words.isdigit() or words.endswith("'s"):
        return False
    is_led = phrases("time_openers").opens(words.split()) and slots.clock(words)
    return bool(slots.when(words) or slots.length(words) or is_led)


def _setting_in(text: str) -> Arguments:
    words = words_in(text := tidied(text))
    said = [word.plain for word in words]
    is_a_reminder = words_for("reminding").found_in(said)
    kinds = slots.kinds_in(said)
    kind = "reminder" if is_a_reminder else "timer" if "timer" in kinds else "alarm"
    runs = [each for each in _runs_in(said) if not is_a_reminder or slots.when(each.words)]
    given: Arguments = {"kind": kind}
    kept = [n for n in range(len(said)) if not any(run.start <= n < run.end for run in runs)]
    if is_a_reminder and (about := _subject(said, kept)):
        given["reminder"] = " ".join(as_said(text, words, *each) for each in _spans_of(about))
    rest = [said[n] for n in kept]
    is_half_read = words_for("more_time", "repeating").found_in(rest) or (
        not is_a_reminder and any(word[0].isdigit() or length_in(f"1 {word}") for word in rest)
    )
    is_half_read |= words_for("day_leads").opens(plain_words(given.get("reminder", "")))
    when = " ".join(run.words for run in runs)
    if kind == "timer" and (
        minutes := slots.minutes(when.removeprefix("for ").removeprefix("to "))
    ):
        when = minutes
    if words_for("waking").found_in(said):
        when = slots.waking(when) or when
    if times_in(when) and not is_half_read:
        given["when"] = when
    return given


def _spans_of(places: list[int]) -> list[tuple[int, int]]:
    """Where each run of neighbours starts and ends."""
    starts = (n for n in places if n - 1 not in places)
    return list(zip(starts, (n + 1 for n in places if n + 1 not in places), strict=True))


def _subject(said: list[str], kept: list[int]) -> list[int]:
    """What follows "remind me", or else what comes before it."""
    words = [said[n] for n in kept]
    cue = words_for("reminding").index_in(words)
    after = cue + words_for("reminding").length_at(words, cue)
    end = after + words_for("reminding").index_in(words[after:])
    for start, stop in ((after, end), (0, cue)):
        part = phrases("politeness").after_leading(words[start:stop])
        start, part = stop - len(part), phrases(*_FRAME, "small_words").before_trailing(part)
        if stems(phrases(*_FRAME, "vague").removed_from(words_for("framing").removed_from(part))):
            own = phrases(*_FRAME).before_trailing(words[start:stop])
            return kept[start : start + len(own)]
    return []


def _amended(given: Arguments, later: str) -> str:
    words = phrases(*_FRAME).removed_from(plain_words(later))
    text = " ".join(words_for("around_an_answer").after_leading(words))
    is_a_length = given.get("kind") == "timer" or given.get("change") in ("add", "subtract")
    earlier = times_in(given.get("when", ""))
    if is_a_length and not earlier:
        text = slots.minutes(text) or text
    if not (times := times_in(text) or [TimeWords(clock=text)] * (text.isdigit() and is_a_length)):
        return ""
    return " and ".join(str(earlier[-1].amended_by(each) if earlier else each) for each in times)


def _naming(wording: Wording) -> str:
    words = phrases(*_FRAME, "undoing").removed_from(plain_words(wording.attempts[-1]))
    verb = phrases("verbs").length_at(words) * (not words_for("kinds").opens(words))
    return " ".join(words_for("framing").removed_from(words[verb:]))
