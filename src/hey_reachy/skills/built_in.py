"""How a built-in skill is declared, and what its tool can learn of its wake."""

import inspect
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any, ClassVar, TypeVar

from pydantic import validate_call
from strands import ToolContext, tool
from strands.types.tools import AgentTool

from hey_reachy.skills.deed import Deed, Thing
from hey_reachy.skills.result import Result
from hey_reachy.skills.skill import (
    BUILT_IN,
    Skill,
    SkillWords,
    SlotReader,
    Traits,
    Workings,
    traits_of,
)
from hey_reachy.words.locale import skill_table

MOST_HEARD_NAMES = 8  # of one kind, so that it leaves room for the others in the recogniser's hints
Group = TypeVar("Group")
Values = TypeVar("Values")
WAKE_OVER = "wake_over"
IS_GUEST = "is_guest"
PLANNED_CALL = "planned_call"  # absent where a model wrote the call
SHOW_PICTURE = "show_picture"


@dataclass(frozen=True, kw_only=True)
class BuiltIn(Traits, Workings):
    """`@skill` and `@tool` in one, for a method of a SkillGroup that returns a Result."""

    def __call__(self, method: Callable[..., Any]) -> Any:
        async def awaited(*given: Any, **named: Any) -> dict[str, Any]:
            return Result.for_strands(await method(*given, **named))

        def called(group: "SkillGroup", *given: Any, **named: Any) -> dict[str, Any]:
            result = method(group, *given, **named)
            if self.is_typed and self.reach and (carry_out := self.reach(group, result).carry_out):
                result = carry_out()
            return Result.for_strands(result)

        run = wraps(method)(awaited if inspect.iscoroutinefunction(method) else called)
        declared: Any = super().__call__(tool(context=True)(run))
        declared.method = method
        return declared


built_in = BuiltIn
daily_job = partial(BuiltIn, is_on="unless switched off", yields=True)
"""For a skill that every profile has, and that an owner's own tool for the job outranks."""


def doing(method: Callable[[Group, Values], Result]) -> Callable[[Group, Values], Deed]:
    """For a deed that reaches nothing that the gate guards."""
    return lambda group, values: Deed(carry_out=partial(method, group, values))


class SkillGroup:
    """The built-in skills that share some parts."""

    table: ClassVar[str]
    """Its sentences and replies are in en/TABLE.skills.toml, in its feature's folder."""

    def is_set_up(self) -> bool:
        return True

    def names(self) -> Sequence[str]:
        """Those that people may say, such as a device's. Any thread may ask."""
        return ()

    def guarded_things(self) -> Sequence[Thing]:
        """Those whose guard the owner may choose on the page. It may block."""
        return ()

    def slots(self) -> dict[str, SlotReader]:
        """The types of value that it brings for sentences, such as an emotion's name."""
        return {}

    @classmethod
    def declared(cls) -> dict[str, BuiltIn]:
        traits = {name: traits_of(member) for name, member in vars(cls).items()}
        return {name: each for name, each in traits.items() if isinstance(each, BuiltIn)}

    def skills(self) -> Iterator[Skill]:
        for name, declared in self.declared().items():
            bound = replace(
                declared,
                reach=declared.reach and partial(declared.reach, self),
                bind=declared.bind and partial(declared.bind, self),
                knows=declared.knows and partial(declared.knows, self),
                things=declared.things and partial(declared.things, self),
            )
            words = SkillWords(**skill_table(self.table).get("skill", {}).get(name, {}))
            method = partial(vars(type(self))[name].method, self)
            typed = validate_call(method) if declared.is_typed else None
            yield Skill(getattr(self, name), declared, BUILT_IN, bound, words, typed)


def defaults_of(tool: AgentTool) -> dict[str, Any]:
    properties = tool.tool_spec["inputSchema"]["json"].get("properties", {})
    return {name: each["default"] for name, each in properties.items() if "default" in each}


def wake_over(context: ToolContext) -> threading.Event:
    """Strands' own signal comes late, by polling, and is cleared while the tool still runs."""
    event: threading.Event = context.invocation_state[WAKE_OVER]
    return event


def is_guest(context: ToolContext) -> bool:
    return bool(context.invocation_state[IS_GUEST])


def planned_values(context: ToolContext) -> Any:
    """None where a model wrote the call, so that there are only its words."""
    call = context.invocation_state.get(PLANNED_CALL)
    return call and call.values


def way_to_show(context: ToolContext) -> Callable[[bytes], None] | None:
    """Gives a JPEG to the model that wrote the call, if that model sees."""
    state = context.invocation_state
    return None if PLANNED_CALL in state else state.get(SHOW_PICTURE)
