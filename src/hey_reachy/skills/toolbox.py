"""Collects the built-in skills. Each is a method of a group, with its sentences in the locale."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from strands.types.tools import AgentTool

from hey_reachy.language.locale import locale_file, table
from hey_reachy.profiles.shelf import usual_tools
from hey_reachy.skills.arithmetic import ArithmeticTools
from hey_reachy.skills.dances import DanceTools
from hey_reachy.skills.emotions import EmotionTools
from hey_reachy.skills.facts import FactTools
from hey_reachy.skills.motion import MotionTools
from hey_reachy.skills.personality import PersonalityTools
from hey_reachy.skills.sensors.tools import LakeTools
from hey_reachy.skills.skill import Skill, SlotReader, Traits, traits_of
from hey_reachy.skills.status import StatusTools
from hey_reachy.skills.timers import TimerTools
from hey_reachy.skills.vision import VisionTools

GROUPS = (
    *(VisionTools, MotionTools, EmotionTools, LakeTools, DanceTools, StatusTools),
    *(FactTools, TimerTools, ArithmeticTools, PersonalityTools),
)


def built_in_traits() -> dict[str, Traits]:
    """For code that needs to know of the skills, and has no engines to run them on."""
    return {name: traits for group in GROUPS for name, traits in _declared_in(group)}


def switchable_names() -> list[str]:
    """Those that the default profile has without listing them."""
    listed = usual_tools()
    return [
        name
        for name, traits in built_in_traits().items()
        if not traits.is_always_on and name not in listed
    ]


def sentence_tables() -> list[dict[str, Any]]:
    names = sorted(file.name.removesuffix(".toml") for file in locale_file("skills").iterdir())
    return [table(f"skills/{name}") for name in names]


def skills_of(*groups: object) -> list[Skill]:
    worded = {k: v for each in sentence_tables() for k, v in each.get("skill", {}).items()}
    skills = []
    for group in groups:
        for name, traits in _declared_in(type(group)):
            bound = replace(
                traits,
                read=traits.read and partial(traits.read, group),
                evidence=traits.evidence and partial(traits.evidence, group),
                **worded.get(name, {}),
            )
            skills.append(Skill(getattr(group, name), bound))
    return skills


def slots_of(*groups: object) -> dict[str, SlotReader]:
    """The types of value that the groups bring, such as an emotion's name."""
    return {name: read for group in groups for name, read in getattr(group, "slots", {}).items()}


def defaults_of(tool: AgentTool) -> dict[str, Any]:
    properties = tool.tool_spec["inputSchema"]["json"].get("properties", {})
    return {name: each["default"] for name, each in properties.items() if "default" in each}


def _declared_in(group: type) -> Iterator[tuple[str, Traits]]:
    for name, member in vars(group).items():
        if isinstance(member, AgentTool):
            yield name, traits_of(member)
