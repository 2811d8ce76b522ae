"""The tools for timers, alarms and reminders."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise

from hey_reachy.core.errors import AssistantError, require_short
from hey_reachy.features.timers import slots, talk
from hey_reachy.features.timers.store import MOST_WORDS_CHARS, Timer, Timers
from hey_reachy.language.locale import phrases, reply, result_words
from hey_reachy.language.moments import Moment, moment_in
from hey_reachy.language.wording import content_words, listed, plain, plain_words, some_of
from hey_reachy.skills.plan import Call, Steps, Wording
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.toolbox import built_in

_KINDS = frozenset({"timer", "alarm", "reminder", "countdown"})
_VAGUE = "all both every everything called named last current running next"


class UnknownTime(AssistantError):
    apology = "Sorry, I didn't understand when."


class TimerSet(Result):
    timer: Timer

    @property
    def text(self) -> str:
        return talk.confirmation(self.timer)


class TimerList(Result):
    timers: list[Timer]
    seconds_left: list[float]
    kinds: list[str]
    day: str

    @property
    def text(self) -> str:
        each = some_of(list(map(talk.status, self.timers, self.seconds_left)))
        if each:
            return f"{each[0].upper()}{each[1:]}."
        kinds = listed([f"{kind}s" for kind in self.kinds or ("alarm", "reminder")], "or")
        day = self.day if self.day.startswith("to") else f"on {self.day.title()}"
        key = "no_such_timers" if self.kinds or self.day else "no_timers"
        return result_words(key, kinds=kinds, day=f" {day}" * bool(self.day))


class TimersCancelled(Result):
    names: list[str]


@dataclass(eq=False)
class TimerSkills:
    timers: Timers

    @property
    def slots(self) -> dict[str, SlotReader]:
        names = ("length", "when", "clock", "waking", "label", "reminder", "timers", "kinds", "day")
        return {name: getattr(slots, name) for name in names}

    def _read_which(self, wording: Wording) -> Steps:
        words = phrases("politeness", "asking", "wishing", "undoing", "removing").removed_from(
            plain_words(wording.attempts[-1])
        )
        return (Call("cancel_timer", {"which": " ".join(words)}),)

    @built_in(
        effect="changes",
        types={"when": "when length clock"},
        undo=lambda _: Call("cancel_timer", {"which": reply("newest")}),
    )
    def set_timer(self, when: str, label: str = "", reminder: str = "") -> Result:
        """Set a timer, an alarm or a reminder.

        Args:
            when: in words, such as 10 minutes, 7:30 pm or tomorrow at 9
            label: optional, a timer's name, such as pasta
            reminder: optional, what to remind of, such as: to call the bank
        """
        require_short(MOST_WORDS_CHARS, when=when, label=label, reminder=reminder)
        if not (moment := _moment_for(when, reminder)):
            raise UnknownTime(f"{when[:60]!r} is no time to come. Try: 10 minutes, or 7:30 pm.")
        if reminder and not phrases("reminder_leads").opens(plain_words(reminder)):
            reminder = f"about this: {reminder}"
        timer = Timer(
            due=moment.at.timestamp(),
            seconds=moment.seconds,
            label=label.strip(),
            reminder=reminder.strip(),
        )
        if moment.seconds:  # local time would be an hour out across a change to summer time
            timer.due = datetime.now().timestamp() + moment.seconds
        self.timers.add(timer)
        return TimerSet(timer=timer)

    @built_in(effect="reads", is_private=True, types={"which": "kinds", "day": "day"})
    def list_timers(self, which: str = "", day: str = "") -> Result:
        """Tell which timers, alarms and reminders are set, and how long is left.

        Args:
            which: optional: timers, alarms or reminders
            day: optional, such as today or Friday
        """
        kinds, day = sorted(_kinds_in(which)), plain(day)[:MOST_WORDS_CHARS]
        timers = [each for each in self.timers.all() if not kinds or talk.kind_of(each) in kinds]
        if day:
            if not (end := moment_in(f"{day} at 11:59 pm", datetime.now())):
                raise UnknownTime(f"{day[:60]!r} is no day to come. Try: today, or Friday.")
            timers = [each for each in timers if date.fromtimestamp(each.due) == end.at.date()]
        left = list(map(self.timers.seconds_left, timers))
        return TimerList(timers=timers, seconds_left=left, kinds=kinds, day=day)

    @built_in(effect="changes", repeatable=False, is_private=True, read=_read_which)
    def cancel_timer(self, which: str = "") -> Result:
        """Cancel a timer, an alarm or a reminder.

        Args:
            which: optional, its name, length or time, or all
        """
        require_short(MOST_WORDS_CHARS, which=which)
        if not (found := self._named(which)):
            return Sentence(words=result_words("no_such_timer"))
        names = [f"your {talk.name_of(timer)}" for timer in found]
        wants_all = re.search(r"(?i)\b(?:all|both|every\w*|(?:timer|alarm|reminder)s)\b", which)
        if len(found) > 1 and not wants_all and len(set(names)) > 1:
            return Sentence(
                words=result_words("which_timer", names=some_of(names, conjunction="or"))
            )
        chosen = found if wants_all else found[:1]
        self.timers.remove(*(timer.id for timer in chosen))
        return TimersCancelled(names=names[: len(chosen)])

    def _named(self, which: str) -> list[Timer]:
        if " ".join(plain_words(which)) in phrases("newest"):
            return self.timers.newest()
        words = content_words(which) - content_words(_VAGUE)
        details, now = words - _KINDS, datetime.now()
        moment = moment_in(re.sub(rf"(?i)\b(?:my|the|{'|'.join(_KINDS)})s?\b", "", which), now)
        found = [
            timer
            for timer in self.timers.all()
            if details <= content_words(talk.name_of(timer))
            or (moment and moment.seconds and moment.seconds == timer.seconds)
            or (moment and moment.at.timestamp() == timer.due)
        ]
        kinds = _kinds_in(which)
        return [timer for timer in found if not kinds or talk.kind_of(timer) in kinds]


def _kinds_in(text: str) -> set[str]:
    return {"timer" if kind == "countdown" else kind for kind in content_words(text) & _KINDS}


def _moment_for(when: str, reminder: str) -> Moment | None:
    """The day may be among the other words, as in "about Friday's meeting at ten"."""
    pairs = pairwise(["", *plain_words(reminder)])  # but to "pack for Friday" is for earlier
    said = (
        word.removesuffix("'s")
        for before, word in pairs
        if before not in phrases("loose_ends") or "'" in word
    )
    day, now = next((word for word in said if word in phrases("days")), ""), datetime.now()
    has_day = phrases("time_words").found_in(plain_words(when))
    return (None if has_day else moment_in(f"{day} {when}", now)) or moment_in(when, now)
