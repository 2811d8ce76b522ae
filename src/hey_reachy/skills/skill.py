"""A skill: a tool, and what is known of how people ask for it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypedDict, TypeVar, Unpack, get_args

from pydantic import validate_call
from strands.tools.registry import ToolRegistry
from strands.types.tools import AgentTool, ToolSpec

from hey_reachy.core.events import ToolUse
from hey_reachy.language.locale import Phrases
from hey_reachy.language.prose import LONGEST_REPLY_CHARS, clean_reply
from hey_reachy.language.wording import plain_words
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.effects import sounds_like_reading
from hey_reachy.skills.plan import Arguments, Call, Steps
from hey_reachy.skills.schema import Parameter, parameters_of

BUILT_IN = "built in"
MOST_SUMMARY_CHARS = 160

Effect = Literal["reads", "moves", "shows", "changes"]
"""`moves` is a gesture or a pose, and `shows` is an emotion."""
Confirm = bool | Literal["by hand"]
SlotReader = Callable[[str], Any]
"""It takes a text in plain form, and gives its value, or None if it is not of that type."""
T = TypeVar("T")


@dataclass(frozen=True)
class Traits:
    effect: Effect | None = None
    """If it is not given, it is told from the tool's name and description."""
    confirm: Confirm = False
    is_open_to_guests: bool = False
    """A broker that is not trusted may call it."""
    sentences: Sequence[str] = ()
    examples: Sequence[str] = ()
    unlike: Sequence[str] = ()
    """Requests that sound alike, and are not for it."""
    deed: Sequence[str] = ()
    """They follow "shall I". The first that the call has the values for is said."""
    questions: Mapping[str, str] = field(default_factory=dict)
    """For each value that may be missing."""
    gives_way_to: str = ""
    """An added tool with one of these words in its name replaces it."""
    ability: str = ""
    """It follows "I can", for a built-in skill that is worth naming."""
    briefing: Arguments | None = None
    """The arguments with which "good morning" calls it."""
    say: Callable[[str], str] | None = None
    """Puts its result into words."""
    repeatable: bool = True
    is_silent: bool = False
    """Its result needs no reply at all."""
    erases_history: bool = False
    is_always_on: bool = False
    is_in_every_profile: bool = False
    """No profile need list it. Unlike one that is always on, it can be switched off."""
    comes_with: str = ""
    """It has no switch of its own, and is on wherever that tool is."""
    undo: Callable[[ToolUse], Call | None] | None = None
    """The call that takes one back, when it is corrected."""
    typed: Callable[..., object] | None = None
    """Makes a call's values from its arguments. It does not block, and it changes nothing."""
    reach: Callable[..., Deed] | None = None
    """For a call's values: what it would do. It may block, and it changes nothing."""
    takes: Mapping[str, str] = field(default_factory=dict)
    """For each parameter: the role of its value, or "way"."""
    bind: Callable[..., Steps] | None = None
    """Makes its steps from a Wording, where `takes` is not enough."""
    knows: Callable[..., float] | None = None
    """For a Wording: how likely it is for this skill, given live data such as a device's name."""
    things: Callable[..., Iterable[str]] | None = None
    """The names that exist now, such as the timers'. It must not block."""
    is_a_lookup: bool = False
    """Its calls alone say nothing. The reply is made from the question too."""

    @property
    def has_a_switch(self) -> bool:
        return not (self.is_always_on or self.comes_with)


class Declared(TypedDict, total=False):
    effect: Effect
    confirm: Confirm
    is_open_to_guests: bool
    sentences: Sequence[str]
    examples: Sequence[str]
    unlike: Sequence[str]
    say: Callable[[str], str]
    repeatable: bool
    erases_history: bool
    is_always_on: bool
    is_in_every_profile: bool
    comes_with: str
    undo: Callable[[ToolUse], Call | None]
    reach: Callable[..., Deed]
    takes: Mapping[str, str]
    bind: Callable[..., Steps]
    knows: Callable[..., float]
    things: Callable[..., Iterable[str]]
    is_a_lookup: bool


def skill(**declared: Unpack[Declared]) -> Callable[[T], T]:
    """Put it above `@tool`. docs/skills.md explains each argument."""
    traits = Traits(**declared)
    if traits.effect not in (None, *get_args(Effect)):
        raise ValueError(f"effect should be one of {', '.join(get_args(Effect))}")
    if traits.confirm not in (True, False, "by hand"):
        raise ValueError('confirm should be True, False or "by hand"')
    if any(isinstance(each, str) for each in (traits.sentences, traits.examples, traits.unlike)):
        raise ValueError("sentences, examples and unlike should be lists")

    def declare(tool: T) -> T:
        setattr(tool, "traits", traits)  # noqa: B010  (a tool's class has no such field)
        return tool

    return declare


def traits_of(tool: object) -> Traits:
    return traits if isinstance(traits := getattr(tool, "traits", None), Traits) else Traits()


@dataclass(frozen=True, eq=False)
class Skill:
    tool: AgentTool
    traits: Traits = field(default_factory=Traits)
    origin: str = BUILT_IN

    @property
    def name(self) -> str:
        return self.tool.tool_name

    @cached_property
    def spec(self) -> ToolSpec:
        """Exactly as an agent sends it, or priming would cache other bytes than a wake's."""
        registry = ToolRegistry()
        registry.process_tools([self.tool])
        return registry.get_all_tool_specs()[0]

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.tool.tool_spec["inputSchema"]["json"])

    def with_values(self, call: Call) -> Call:
        """The one place where a call's words become values. It raises for words that are none."""
        if call.values is not None or not self.traits.typed:
            return call
        given = {name: each for name, each in call.arguments.items() if name in self.parameters}
        return replace(call, values=self._checked_and_typed(**given))

    @cached_property
    def _checked_and_typed(self) -> Callable[..., object]:
        assert self.traits.typed
        return validate_call(self.traits.typed)

    @cached_property
    def spoken_name(self) -> str:
        """Without the server or Space that it comes from."""
        return _spoken(self.name)

    def gives_way_to(self, added: str) -> bool:
        return Phrases(self.traits.gives_way_to).found_in(plain_words(_spoken(added)))

    @cached_property
    def summary(self) -> str:
        paragraph = self.tool.tool_spec["description"].strip().partition("\n\n")[0]
        return " ".join(paragraph.split()).partition(". ")[0][:MOST_SUMMARY_CHARS].rstrip(".")

    @cached_property
    def about(self) -> str:
        """All that its schema says of it."""
        values = (each.about for each in self.parameters.values())
        return f"{self.spoken_name}: {self.summary}. {' '.join(values)}".strip()

    @cached_property
    def effect(self) -> Effect:
        """Where none is declared it is a guess, which the gate does not rely on."""
        is_switch = any(
            each.kind == "boolean" and each.is_required for each in self.parameters.values()
        )
        only_reads = not self.traits.confirm and sounds_like_reading(
            self.spoken_name, self.summary, is_switch
        )
        return self.traits.effect or ("reads" if only_reads else "changes")

    @property
    def is_an_added_change(self) -> bool:
        return self.origin != BUILT_IN and self.effect == "changes"

    @property
    def needs_no_model_to_report(self) -> bool:
        """Whether one call of it is a whole answer, which code can put into words."""
        return self.origin == BUILT_IN and not self.traits.is_a_lookup

    def words_for(self, result: str) -> str | None:
        """For an added tool. None for a result, such as JSON, that only a model can word."""
        if self.traits.say:
            return self.traits.say(result)
        if self.traits.is_silent or self.effect in ("moves", "shows"):
            return ""
        is_prose = len(result) <= LONGEST_REPLY_CHARS and not set(result) & set("{}[]<>|")
        return clean_reply(result) if is_prose else None


def _spoken(name: str) -> str:
    name = name.rpartition("__")[2] or name
    return " ".join(re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name)).lower().strip()
