"""The optional tools that keep facts and timers. Results are spoken as they are."""

import re
from dataclasses import dataclass
from datetime import datetime

from strands import tool

from hey_reachy.errors import AssistantError, require_short
from hey_reachy.language.moments import moment_in
from hey_reachy.language.wording import content_words, some_of, to_you
from hey_reachy.memory import timer_talk
from hey_reachy.memory.facts import Facts
from hey_reachy.memory.timers import MOST_WORDS_CHARS, Timer, Timers

# Their results quote what was said in the room.
PRIVATE_TOOLS = frozenset({"recall", "forget", "list_timers", "cancel_timer"})
_KINDS = frozenset({"timer", "alarm", "reminder", "countdown"})
_VAGUE = "all both every everything called named last current running next"


class UnknownTime(AssistantError):
    apology = "Sorry, I didn't understand when."


@dataclass(eq=False)
class FactTools:
    facts: Facts

    @tool
    def remember(self, fact: str) -> str:
        """Keep a fact about the user for later conversations.

        Args:
            fact: one short sentence
        """
        self.facts.add(fact)
        return "I'll remember that."

    @tool
    def forget(self, query: str) -> str:
        """Erase one remembered fact.

        Args:
            query: words that the fact holds
        """
        if not (found := self.facts.matching(query)):
            return "I don't remember anything about that."
        self.facts.remove(found[0].id)
        more = f" I kept {len(found) - 1} more like it." if found[1:] else ""
        return f"I've forgotten this: {to_you(found[0].text).rstrip('.')}.{more}"

    @tool
    def recall(self, query: str = "") -> str:
        """Tell the newest remembered facts.

        Args:
            query: optional, words that they hold
        """
        if not (found := self.facts.matching(query) if query.strip() else self.facts.all()):
            return f"I don't remember anything {'about that' if query.strip() else 'yet'}."
        return f"I remember this: {some_of([to_you(fact.text).rstrip('.') for fact in found])}."


@dataclass(eq=False)
class TimerTools:
    timers: Timers

    @tool
    def set_timer(self, when: str, label: str = "", reminder: str = "") -> str:
        """Set a timer, an alarm or a reminder.

        Args:
            when: in words, such as 10 minutes, 7:30 pm or tomorrow at 9
            label: optional, a timer's name, such as pasta
            reminder: optional, what to remind of, such as: to call the bank
        """
        require_short(MOST_WORDS_CHARS, when=when, label=label, reminder=reminder)
        if not (moment := moment_in(when, datetime.now())):
            raise UnknownTime(f"{when[:60]!r} is no time to come. Try: 10 minutes, or 7:30 pm.")
        if reminder and not re.match(r"(?i)(?:not|to|that|about|of)\b", reminder):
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
        return timer_talk.confirmation(timer)

    @tool
    def list_timers(self) -> str:
        """Tell which timers, alarms and reminders are set, and how long is left."""
        each = [timer_talk.status(t, self.timers.seconds_left(t)) for t in self.timers.all()]
        return f"Y{some_of(each)[1:]}." if each else "No timers or reminders are set."

    @tool
    def cancel_timer(self, which: str = "") -> str:
        """Cancel a timer, an alarm or a reminder.

        Args:
            which: optional, its name, length or time, or all
        """
        require_short(MOST_WORDS_CHARS, which=which)
        if not (found := self._named(which)):
            return "No timer or reminder like that is set."
        names = [f"your {timer_talk.name_of(timer)}" for timer in found]
        wants_all = re.search(r"(?i)\b(?:all|both|every\w*|(?:timer|alarm|reminder)s)\b", which)
        if len(found) > 1 and not wants_all and len(set(names)) > 1:
            return f"Say which to cancel: {some_of(names, conjunction='or')}."
        chosen = found if wants_all else found[:1]
        self.timers.remove(*(timer.id for timer in chosen))
        return f"I've cancelled {some_of(names[: len(chosen)])}."

    def _named(self, which: str) -> list[Timer]:
        words = content_words(which) - set(_VAGUE.split())
        details, now = words - _KINDS, datetime.now()
        moment = moment_in(re.sub(rf"(?i)\b(?:my|the|{'|'.join(_KINDS)})s?\b", "", which), now)
        found = [
            timer
            for timer in self.timers.all()
            if details <= content_words(timer_talk.name_of(timer))
            or (moment and moment.seconds and moment.seconds == timer.seconds)
            or (moment and moment.at.timestamp() == timer.due)
        ]
        kinds = {"timer" if kind == "countdown" else kind for kind in words & _KINDS}
        return [timer for timer in found if not kinds or timer_talk.kind_of(timer) in kinds]
