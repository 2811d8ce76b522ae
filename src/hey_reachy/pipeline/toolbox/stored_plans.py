"""Gets calls ready to be stored. The gate judges them now, and again each time that they run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from hey_reachy.core.errors import TooLong
from hey_reachy.pipeline.toolbox.gate import Choices, thing_for
from hey_reachy.pipeline.toolbox.persona import Persona
from hey_reachy.skills.deed import Thing
from hey_reachy.skills.plan import Call, Consent
from hey_reachy.skills.questions import deed_in_words
from hey_reachy.skills.result import NotDone, Result
from hey_reachy.words.locale import reply
from hey_reachy.words.wording import listed

MOST_CALLS = 12


@dataclass(frozen=True)
class Prepared:
    calls: list[Call]
    """Each carries the yes for the things that need one now, and for no others."""
    things: tuple[Thing, ...]
    words: str
    """They follow "I'll"."""


@dataclass(frozen=True)
class Preparer:
    persona: Callable[[], Persona]
    choices: Choices

    def prepared(self, calls: Sequence[Call]) -> Prepared | Result:
        """A result tells why it cannot be, or asks back. It may block, and it changes nothing."""
        if len(calls) > MOST_CALLS:
            raise TooLong(f"A stored plan may have {MOST_CALLS} steps.")
        skills, kept, things, words = self.persona().permitted, [], list[Thing](), []
        for call in calls:
            if not (skill := skills.get(call.tool)):
                return NotDone(words=reply("switched_off"))
            deed = skill.deed_of(call)
            if deed.hoped_for and not deed.hoped_for.is_done:
                return deed.hoped_for
            said, own = deed.words or deed_in_words(skill, call.arguments), [*deed.things]
            if skill.traits.confirm and (tool := thing_for(skill)):
                own.append(replace(tool, name=said))
            ids = tuple(each.id for each in own if self.choices.guard_of(each))
            given, yes = deed.arguments or call.arguments, Consent(ids) if ids else None
            kept.append(replace(call, arguments=given, consent=yes, values=None))
            things += own
            words.append(f"{said} {call.lasts}")
        return Prepared(kept, tuple(things), listed([each.strip() for each in words]))
