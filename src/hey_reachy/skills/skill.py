"""A skill: a tool, and what is known of how people ask for it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, get_args

from strands.tools.registry import ToolRegistry
from strands.types.tools import AgentTool, ToolSpec

from hey_reachy.core.events import ToolUse
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Arguments, Call, Steps
from hey_reachy.skills.schema import Parameter, parameters_of
from hey_reachy.words.locale import Phrases
from hey_reachy.words.prose import LONGEST_REPLY_CHARS, clean_reply
from hey_reachy.words.sentence_encoder import Classifier, SentenceEncoder, word_features
from hey_reachy.words.wording import content_words, plain_words, stem

BUILT_IN = "built in"
MOST_SUMMARY_CHARS = 160
TELLING_WORDS = 12  # of a summary
# In doubt a tool changes something, and more so if it must be given true or false.
READS_FROM, SWITCH_READS_FROM = 0.7, 0.95
Effect = Literal["reads", "moves", "shows", "changes"]
"""`moves` is a gesture or a pose, and `shows` is an emotion."""
Confirm = bool | Literal["by hand"]
SlotReader = Callable[[str], Any]
"""It takes a text in plain form, and gives its value, or None if it is not of that type."""


def description_features(about: str) -> set[int]:
    """For "name: summary". The first and last words of the name and the summary tell most."""
    name, _, summary = (each.split() for each in about.lower().partition(":"))
    places = {"named": name, "first": name[:1], "last": name[-1:], "opening": summary[:1]}
    marked = (f"{place}_{stem(word)}" for place, words in places.items() for word in words)
    return word_features(" ".join(map(stem, summary[:TELLING_WORDS]))).union(
        *map(word_features, marked)
    )


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What is declared of a tool. As `@skill`, it stands above `@tool`: see docs/skills.md."""

    effect: Effect | None = None
    """If it is not given, it is told from the tool's name and description."""
    confirm: Confirm = False
    is_open_to_guests: bool = False
    """A broker that is not trusted may call it."""
    sentences: Sequence[str] = ()
    examples: Sequence[str] = ()
    unlike: Sequence[str] = ()
    """Requests that sound alike, and are not for it."""
    say: Callable[[str], str] | None = None
    """Puts its result into words."""
    repeatable: bool = True
    is_silent: bool = False
    """Its result needs no reply at all."""

    def __post_init__(self) -> None:
        if self.effect not in (None, *get_args(Effect)):
            raise ValueError(f"effect should be one of {', '.join(get_args(Effect))}")
        if self.confirm not in (True, False, "by hand"):
            raise ValueError('confirm should be True, False or "by hand"')
        if any(isinstance(each, str) for each in (self.sentences, self.examples, self.unlike)):
            raise ValueError("sentences, examples and unlike should be lists")

    def __call__(self, tool: Any) -> Any:
        tool.traits = self
        return tool


skill = Traits


@dataclass(frozen=True, kw_only=True)
class Workings:
    """What only a built-in skill has. Its functions are methods of its group."""

    is_on: Literal["if listed", "unless switched off", "always"] = "if listed"
    """In a profile."""
    comes_with: str = ""
    """It has no switch of its own, and is on wherever that tool is."""
    takes: Mapping[str, str] = field(default_factory=dict)
    """For each parameter: the role of its value, or "way"."""
    bind: Callable[..., Steps] | None = None
    """Makes its steps from a Wording, where `takes` is not enough."""
    knows: Callable[..., float] | None = None
    """For a Wording: how likely it is for this skill, given live data such as a device's name."""
    things: Callable[..., Iterable[str]] | None = None
    """The names that exist now, such as the timers'. It must not block."""
    reach: Callable[..., Deed] | None = None
    """For a call's values: what it would do. It may block, and it changes nothing."""
    is_typed: bool = False
    """Its method only turns words into the values that a plan holds, and `reach` has the deed."""
    undo: Callable[[ToolUse], Call | None] | None = None
    """The call that takes one back, when it is corrected."""
    ending: Callable[[Arguments], Call | None] | None = None
    """The call that ends what one began, as for "the fan on for an hour"."""
    yields: bool = False
    """An added tool that does its job comes first, and one of its name replaces it."""
    erases_history: bool = False
    is_a_lookup: bool = False
    """Its calls alone say nothing. The reply is made from the question too."""

    @property
    def has_a_switch(self) -> bool:
        return not (self.is_on == "always" or self.comes_with)


@dataclass(frozen=True)
class SkillWords:
    """What is said of a built-in skill, from [skill.NAME] in its table."""

    deed: Sequence[str] = ()
    """They follow "shall I". The first that the call has the values for is said."""
    questions: Mapping[str, str] = field(default_factory=dict)
    """For each value that may be missing."""
    gives_way_to: str = ""
    """An added tool with one of these words in its name replaces it."""
    ability: str = ""
    """It follows "I can", for a skill that is worth naming."""
    briefing: Arguments | None = None
    """The arguments with which "good morning" calls it."""
    briefing_place: int = 0
    """The lowest is told first."""


def traits_of(tool: object) -> Traits:
    return traits if isinstance(traits := getattr(tool, "traits", None), Traits) else Traits()


@dataclass(frozen=True, eq=False)
class Skill:
    tool: AgentTool
    traits: Traits = field(default_factory=Traits)
    origin: str = BUILT_IN
    workings: Workings = field(default_factory=Workings)
    words: SkillWords = field(default_factory=SkillWords)
    typed: Callable[..., object] | None = None
    """Checks a call's arguments, and makes its values. It does not block, and changes nothing."""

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
        if call.values is not None or not self.typed:
            return call
        given = {name: each for name, each in call.arguments.items() if name in self.parameters}
        return replace(call, values=self.typed(**given))

    def deed_of(self, call: Call) -> Deed:
        """What the call would do. It may block, and it changes nothing."""
        if not self.workings.reach:
            return Deed()
        return self.workings.reach(self.with_values(call).values if self.typed else call.arguments)

    @cached_property
    def spoken_name(self) -> str:
        """Without the server or Space that it comes from."""
        return _spoken(self.name)

    def gives_way_to(self, added: str) -> bool:
        has_its_name = self.workings.yields and added.replace("-", "_") == self.name
        return has_its_name or Phrases(self.words.gives_way_to).found_in(
            plain_words(_spoken(added))
        )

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
    def expected_words(self) -> list[str]:
        """For the recogniser: its choices, and then the other telling words of its examples."""
        choices = (choice for each in self.parameters.values() for choice in each.choices)
        named = [_spoken(each) for each in choices if isinstance(each, str)]
        said = re.findall(r"[^\W\d]{4,}", " ".join([self.spoken_name, *self.traits.examples]))
        expected, known = list[str](), frozenset[str]()
        for each in (*sorted(named, key=len), *said):
            if not content_words(each) <= known:  # each word takes room and time
                expected, known = [*expected, each], known | content_words(each)
        return expected

    @cached_property
    def effect(self) -> Effect:
        """Where none is declared it is a guess, which the gate does not rely on."""
        if self.traits.effect:
            return self.traits.effect
        is_switch = any(e.kind == "boolean" and e.is_required for e in self.parameters.values())
        guesser = Classifier("effects", SentenceEncoder(None), description_features)
        odds = guesser.probabilities(f"{self.spoken_name}: {self.summary}")
        least = SWITCH_READS_FROM if is_switch else READS_FROM
        return "reads" if odds["reads"] > least and not self.traits.confirm else "changes"

    @property
    def is_an_added_change(self) -> bool:
        return self.origin != BUILT_IN and self.effect == "changes"

    @property
    def needs_no_model_to_report(self) -> bool:
        """Whether one call of it is a whole answer, which code can put into words."""
        return self.origin == BUILT_IN and not self.workings.is_a_lookup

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
