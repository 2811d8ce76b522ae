"""The tools for timers, alarms and reminders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from hey_reachy.abilities.timers import binding, changes, picking, talk
from hey_reachy.abilities.timers.changes import Change, Changing, scheduled
from hey_reachy.abilities.timers.picking import Naming
from hey_reachy.abilities.timers.ringing import Keeping, Ringing
from hey_reachy.abilities.timers.store import Timers
from hey_reachy.abilities.timers.timer import MOST_WORDS_CHARS, Kind, Timer, words_for
from hey_reachy.core.errors import carrying_on, require_short
from hey_reachy.core.events import ToolUse
from hey_reachy.skills.built_in import MOST_HEARD_NAMES, SkillGroup, built_in, doing
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Ask, Call, Option, Steps
from hey_reachy.skills.result import Question, Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import reply, result_words
from hey_reachy.words.moments import TimeWords, Unclear, UnknownTime, time_words, times_in
from hey_reachy.words.reader import Act
from hey_reachy.words.wording import content_words, some_of


@dataclass(frozen=True)
class Wanted:
    """The timers to set, or the question that must come first."""

    timers: list[Timer]
    question: Ask | None = None

    def __str__(self) -> str:
        return ", ".join(f"{each.at:%Y-%m-%d %H:%M:%S}" for each in self.timers) or "unclear"


def _undone(use: ToolUse) -> Call | None:
    return Call("undo_change") if use.kind in ("timers_cancelled", "timers_changed") else None


an_edit = partial(built_in, is_typed=True, effect="changes", repeatable=False, undo=_undone)


@dataclass(eq=False)
class TimerSkills(SkillGroup):
    table = "timers"
    timers: Timers
    ringing: Ringing
    keeping: Keeping
    find_tracks: Callable[[str], Sequence[object]]

    def names(self) -> list[str]:
        return [timer.label for timer in self.timers.all() if timer.label][:MOST_HEARD_NAMES]

    def slots(self) -> dict[str, SlotReader]:
        return {
            "length": picking.length,
            "minutes": picking.minutes,
            "clock": picking.clock,
            "kind": picking.kind,
        }

    def _set(self, wanted: Wanted) -> Deed:
        if wanted.question:
            return Deed.giving(Question(ask=wanted.question))
        now = datetime.now().timestamp()  # a length counts from the deed, and not from the plan
        new = [e.changed(due=now + e.seconds) if e.seconds else e for e in wanted.timers]
        return Deed.giving(talk.TimerSet(timers=new), partial(self.keeping.replace, [], new))

    def _bind_setting(self, wording: Wording) -> Steps:
        """What an alarm is to wake with is taken only if there is something to play for it."""
        wishes = [each.text for each in wording.unused if each.role == "extra"]
        steps, sound = binding.setting(wording), " ".join(wishes).partition(" ")[2]
        call = steps[0].call if isinstance(steps[0], Ask) else steps[0]
        with carrying_on():
            given = call.arguments if isinstance(call, Call) else {}
            if given.get("kind") == "alarm" and sound and self.find_tracks(sound):
                wording.take("extra")
                given["sound"] = sound
        return steps

    @built_in(
        is_typed=True,
        reach=_set,
        effect="changes",
        bind=_bind_setting,
        undo=lambda _: Call("cancel_timer", {"which": result_words("newest")}),
    )
    def set_timer(
        self, when: str, label: str = "", reminder: str = "", kind: Kind = "timer", sound: str = ""
    ) -> Wanted:
        """Set a timer, an alarm or a reminder.

        Args:
            when: in words, such as 10 minutes, tomorrow at 9 or every weekday at 7:30 am
            label: optional, a timer's name, such as pasta
            reminder: optional, what to remind of, such as: to call the bank
            kind: optional
            sound: optional, the music or station that an alarm plays
        """
        require_short(MOST_WORDS_CHARS, when=when, label=label, reminder=reminder, sound=sound)
        if not (times := times_in(when)):
            raise UnknownTime(when)
        kind = "reminder" if reminder.strip() else kind
        words, now = talk.with_a_lead(reminder), datetime.now()
        blank = partial(Timer, due=0, kind=kind, label=label.strip(), reminder=words, sound=sound)
        try:
            return Wanted([scheduled(blank(), each, now) for each in times])
        except Unclear as question:
            given = {"when": when, "label": label, "reminder": reminder, "kind": kind}
            given |= {"sound": sound} if sound else {}
            return Wanted([], Ask(str(question), Call("set_timer", given), "when"))

    def _things(self) -> list[str]:
        return [f"{timer.label} {timer.reminder}" for timer in self.timers.all()]

    def _list(self, naming: Naming) -> Result:
        # The other words of a question may be no name at all.
        names = content_words(" ".join(map(talk.name_of, self.timers.all())))
        found = self._found(naming := replace(naming, details=naming.details & names))
        if not found:
            is_narrowed = replace(naming.when, day="") != TimeWords()
            day_asked = naming.dates[0] if naming.when.day and naming.dates else None
            return talk.NoTimers(kinds=sorted(naming.kinds), day=day_asked, is_narrowed=is_narrowed)
        self.keeping.last_said[:] = [timer.id for timer in found]
        return talk.TimerList(timers=found, seconds_left=list(map(self.timers.seconds_left, found)))

    @built_in(
        is_typed=True,
        reach=doing(_list),
        effect="reads",
        things=_things,
        bind=lambda _, wording: binding.listing(wording),
    )
    def list_timers(self, which: str = "", day: str = "") -> Naming:
        """Tell which timers, alarms and reminders are set, and how long is left.

        Args:
            which: optional: timers, alarms, reminders, or one's name
            day: optional, such as today or Friday
        """
        return Naming.of(which, day)

    def _knows_a_ring(self, wording: Wording) -> float:
        """While it rings, "turn it off" is about that."""
        clause = wording.clause
        is_off = clause.act == Act.ORDER and clause.way in ("off", "stop")
        is_bare = all(each.text.lower() in words_for("it") for each in clause.values)
        return 1.0 if self.ringing.now and is_off and is_bare else clause.skills["cancel_timer"]

    def _cancel(self, naming: Naming) -> Deed:
        naming = naming if self._found(naming) else naming.from_tomorrow()
        found = self._found(naming)
        is_ringing = not naming.ids and naming.among(rings := self.ringing.now, rings)
        quiet = [self.ringing.dismiss] if is_ringing else []
        if quiet and not (naming.means_all and found):
            return Deed.giving(Sentence(words=reply("all_right")), *quiet)
        if not found:
            return Deed.giving(talk.NoTimers(kinds=sorted(naming.kinds), is_narrowed=True))
        asked = Call("cancel_timer", {"day": naming.day})
        if naming.means_all and not naming.kinds:
            question = result_words("cancel_them_all", names=some_of(talk.told_apart(found)))
            return Deed.giving(Question(ask=Ask(question, _for(asked, found))), *quiet)
        if found[1:] and not (naming.means_all or naming.ids):
            return Deed.giving(_which_of(found, asked))
        days = naming.dates or [found[0].at.date()] * naming.is_for_the_next_ring
        repeating = [timer for timer in found if timer.repeat and days]
        kept = [e for timer in repeating for e in changes.without_days(timer, days, naming.now)]
        gone = [timer for timer in found if timer.id not in {each.id for each in kept}]
        cancelled = talk.TimersCancelled(names=talk.told_apart(gone), skipping=kept, days=days)
        return Deed.giving(cancelled, *quiet, partial(self.keeping.replace, found, kept))

    @an_edit(reach=_cancel, knows=_knows_a_ring, bind=lambda _, said: binding.cancelling(said))
    def cancel_timer(self, which: str = "", day: str = "") -> Naming:
        """Cancel a timer, an alarm or a reminder.

        Args:
            which: optional, its name, length or time, or all
            day: optional, to skip one that repeats on that day only
        """
        return Naming.of(which, day)

    def _change(self, wanted: Changing) -> Result:
        change, naming, new_time = wanted.change, wanted.naming, wanted.when
        given = {"change": change, "when": str(new_time or ""), "day": naming.day}
        naming = naming if self._found(naming) else naming.from_tomorrow()
        found, asked = self._found(naming), Call("change_timer", given)
        rung = [] if naming.ids else naming.among(self.ringing.lately, self.ringing.lately)
        is_about_a_ring = rung and (self.ringing.now or not found)
        if change == "snooze" or (change in ("add", "restart") and is_about_a_ring):
            return self._ring_again(rung, change, new_time)
        if wanted.names_none:  # "add five minutes" does not mean tomorrow's alarm
            found = [timer for timer in found if timer.seconds or change == "move"]
        if not (able := [timer for timer in found if changes.can_take(timer, change)]):
            return self._as_they_are(found) if found else talk.NoTimers(kinds=[], is_narrowed=True)
        if able[1:] and not (naming.means_all or naming.ids):
            return _which_of(able, asked)
        try:
            new = [e for timer in able for e in wanted.made_of(timer, self.timers)]
        except Unclear as question:
            return Question(ask=Ask(str(question), _for(asked, able), "when"))
        self.keeping.replace(able, new)
        return self._as_they_are(new[-len(able) :])

    @an_edit(
        reach=doing(_change), comes_with="set_timer", bind=lambda _, said: binding.changing(said)
    )
    def change_timer(
        self, change: Change, which: str = "", when: str = "", day: str = ""
    ) -> Changing:
        """Add time to a timer or take it off, or pause, resume, restart, move or snooze one.

        Args:
            change: what to do
            which: optional, its name, length or time
            when: the length to add, subtract or snooze for, or the time to move it to
            day: optional, to change one that repeats on that day only
        """
        require_short(MOST_WORDS_CHARS, when=when)
        if not (new_time := time_words(when)) and when.strip():
            raise UnknownTime(when)
        return Changing(change, Naming.of(which, day), new_time, not which.strip())

    def _ring_again(self, rung: Sequence[Timer], change: Change, when: TimeWords | None) -> Result:
        if not rung:
            return Sentence(words=result_words("nothing_rang"))
        now, new = datetime.now(), []
        for timer in rung:
            usual = (change == "restart" and timer.seconds) or changes.SNOOZE_SECONDS
            due = now.timestamp() + ((when and when.seconds) or usual)
            readings = [each.timestamp() for each in when.readings(now)] if when else []
            new += [changes.one_ring(timer, min(readings, default=due))]
        self.keeping.snooze(new)
        return self._as_they_are(new)

    def _as_they_are(self, timers: list[Timer]) -> Result:
        left = list(map(self.timers.seconds_left, timers))
        return talk.TimersChanged(timers=timers, seconds_left=left)

    def _found(self, naming: Naming) -> list[Timer]:
        as_set = {timer.id: timer for timer in self.timers.as_set()}
        said = [as_set[each] for each in self.keeping.last_said if each in as_set]
        return naming.among(self.timers.all(), list(as_set.values()), said)


def _for(call: Call, timers: Sequence[Timer]) -> Call:
    given = {name: value for name, value in call.arguments.items() if value}
    return Call(call.tool, given | {"which": " ".join(f"#{timer.id}" for timer in timers)})


def _which_of(timers: Sequence[Timer], call: Call) -> Result:
    named = zip(talk.told_apart(timers), timers, strict=True)
    options = [Option(name, _for(call, [each])) for name, each in named]
    return Question.which(options, _for(call, timers))
