"""What is known when a request arrives, beside its words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import ToolUse
from hey_reachy.skills.plan import Ask, Call
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.words.reader import TALK, TELLERS


@dataclass(frozen=True)
class Turn:
    request: str
    tools: tuple[ToolUse, ...]
    reply: str
    is_public: bool = False
    """Whether the broker has seen it, so that a guest's wake may be shown it."""

    @property
    def calls(self) -> tuple[Call, ...]:
        """One that only asked a question did nothing, so it cannot be repeated or taken back."""
        return tuple(Call(use.name, use.input) for use in self.tools if use.kind != "question")


@dataclass(frozen=True)
class OpenQuestion:
    request: str
    ask: Ask
    asked_at: float
    """Seconds since 1970."""
    is_public: bool = False


@dataclass(frozen=True)
class Situation:
    skills: Mapping[str, Skill]
    """Those that the profile permits, and the built-in ones that it does not."""
    name_for: Callable[[str], str | None]
    """The name under which the profile permits a tool, if it does."""
    past: Sequence[Turn] = ()
    question: OpenQuestion | None = None
    facts_on: Callable[[str], list[tuple[float, str]]] = lambda _: []
    facts_touching: Callable[[str], list[str]] = lambda _: []
    """Those that name a person or a thing that the words name too."""
    is_guest: bool = False
    model_is_large: bool = False
    cancel: Event = field(default_factory=Event)

    @property
    def added_skills(self) -> list[Skill]:
        return [each for each in self.skills.values() if each.origin != BUILT_IN]

    @property
    def last_uses(self) -> tuple[ToolUse, ...]:
        return self.past[-1].tools if self.past else ()

    @property
    def last_turn(self) -> str:
        """As the reader takes it."""
        if self.question:
            return f"{self._spoken(self.question.ask.call.tool)} {self.question.ask.question}"
        if self.last_uses:
            return self._spoken(self.last_uses[-1].name)
        return TALK if self.past else ""

    @property
    def things(self) -> list[str]:
        """As the reader takes them. A guest's words are read without them, as they are private."""
        things = [""] * len(TELLERS)
        for place, name in enumerate(() if self.is_guest else TELLERS):
            if name in self.skills and (names := self.skills[name].workings.things):
                with carrying_on():
                    things[place] = " ".join(names())
        return things

    def _spoken(self, tool: str) -> str:
        return self.skills[tool].spoken_name if tool in self.skills else tool
