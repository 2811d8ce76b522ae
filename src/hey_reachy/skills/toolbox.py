"""The built-in skills. Each is a method in a feature's skills.py, with its words in the locale."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, wraps
from typing import Any, TypeVar, Unpack

from strands import tool
from strands.types.tools import AgentTool

from hey_reachy.core.errors import carrying_on
from hey_reachy.language.locale import skill_table
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.result import Result
from hey_reachy.skills.skill import Declared, Skill, SlotReader, Traits, skill, traits_of

MOST_HEARD_NAMES = 8  # of one kind, so that it leaves room for the others in the recogniser's hints
Group = TypeVar("Group")
Values = TypeVar("Values")


def built_in(**declared: Unpack[Declared]) -> Callable[[Callable[..., Any]], Any]:
    """`@skill` and `@tool` in one, for a method that returns a Result."""

    def declare(method: Callable[..., Any]) -> Any:
        async def awaited(*given: Any, **named: Any) -> dict[str, Any]:
            return Result.for_strands(await method(*given, **named))

        def called(*given: Any, **named: Any) -> dict[str, Any]:
            return Result.for_strands(method(*given, **named))

        run = wraps(method)(awaited if inspect.iscoroutinefunction(method) else called)
        return skill(**declared)(tool(context=True)(run))

    return declare


def typed_built_in(
    deed_for: Callable[[Group, Values], Deed], **declared: Unpack[Declared]
) -> Callable[[Callable[..., Values]], Any]:
    """For a method that only turns words into typed values, which a plan can then hold."""

    def declare(method: Callable[..., Values]) -> Any:
        @wraps(method)
        def whole(group: Group, *given: Any, **named: Any) -> Result:
            deed = deed_for(group, method(group, *given, **named))
            assert deed.carry_out
            return deed.carry_out()

        declared_tool = built_in(**declared)(whole)
        declared_tool.traits = replace(declared_tool.traits, typed=method, reach=deed_for)
        return declared_tool

    return declare


def doing(method: Callable[[Group, Values], Result]) -> Callable[[Group, Values], Deed]:
    """For a deed that reaches nothing that the gate guards."""
    return lambda group, values: Deed(carry_out=partial(method, group, values))


class Toolbox:
    def __init__(self) -> None:
        self._skills: list[Skill] = []
        self._groups: list[object] = []
        self._is_complete = False
        self.slots: dict[str, SlotReader] = {}
        """The types of value that the skills bring, such as an emotion's name."""
        self._tables = {"common": skill_table("common")}

    @property
    def sentence_tables(self) -> list[dict[str, Any]]:
        """By name, so that the order of starting does not decide which sentence wins."""
        return [self._tables[name] for name in sorted(self._tables)]

    def names(self) -> list[str]:
        """Those that people may say, such as a device's. Any thread may ask."""
        names: list[str] = []
        for group in self._groups:
            with carrying_on():
                names += getattr(group, "names", ())
        return names

    def all_skills(self) -> list[Skill]:
        self._is_complete = True
        return self._skills

    def add(self, feature: str, group: object) -> None:
        if self._is_complete:
            raise LookupError(f'{feature} has skills, so list it before "tools".')
        if not getattr(group, "is_set_up", True):
            return
        self._groups.append(group)
        self._tables[feature] = words = skill_table(feature)
        self.slots |= getattr(group, "slots", {})
        for name, traits in declared_in(type(group)):
            bound = replace(
                traits,
                typed=traits.typed and partial(traits.typed, group),
                reach=traits.reach and partial(traits.reach, group),
                bind=traits.bind and partial(traits.bind, group),
                knows=traits.knows and partial(traits.knows, group),
                things=traits.things and partial(traits.things, group),
                **words.get("skill", {}).get(name, {}),
            )
            self._skills.append(Skill(getattr(group, name), bound))


def defaults_of(tool: AgentTool) -> dict[str, Any]:
    properties = tool.tool_spec["inputSchema"]["json"].get("properties", {})
    return {name: each["default"] for name, each in properties.items() if "default" in each}


def declared_in(group: type) -> Iterator[tuple[str, Traits]]:
    for name, member in vars(group).items():
        if isinstance(member, AgentTool):
            yield name, traits_of(member)
