"""Every tool that is installed, ours and others', by name."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from hey_reachy.core.errors import Unavailable, UsageError, carrying_on
from hey_reachy.pipeline.profiles.access import Defaults
from hey_reachy.pipeline.toolbox.extension import Extension
from hey_reachy.pipeline.toolbox.mcp_servers import McpServer
from hey_reachy.pipeline.toolbox.settings import ToolSettings
from hey_reachy.pipeline.toolbox.spaces import Spaces
from hey_reachy.skills.built_in import SkillGroup
from hey_reachy.skills.skill import BUILT_IN, Skill, SlotReader, Workings
from hey_reachy.words.locale import skill_table

log = logging.getLogger(__name__)


@dataclass
class Toolbox:
    settings: ToolSettings
    groups: Sequence[SkillGroup]
    """Of the built-in skills, those that are set up."""
    all_ours: Mapping[str, Workings]
    drop_ins: Sequence[Extension]
    external: Sequence[Extension]
    """From Pollen's folder setting, where a tool is off until a profile lists it."""
    servers: Sequence[McpServer]
    spaces: Spaces
    dry_run: bool
    _wrapped: dict[Extension, Skill | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.built_in = [skill for group in self.groups for skill in group.skills()]
        optional = [skill.name for skill in self.built_in]
        if unknown := set(self.settings.extra_tools) - set(optional):
            raise UsageError(f"EXTRA_TOOLS: {min(unknown)} is not one of {', '.join(optional)}.")
        for each in self._extensions():
            if replaced := [s.name for s in self.built_in if s.gives_way_to(each.name)]:
                log.info("Tools: %s takes the place of our %s.", each.name, ", ".join(replaced))
                self.built_in = [s for s in self.built_in if s.name not in replaced]
        self._ours = Defaults.of({each.name: each.workings for each in self.built_in})
        origins = {skill.name: BUILT_IN for skill in self.built_in}
        for each in self._extensions():
            if (name := each.name.replace("-", "_")) in origins:  # Strands takes them for one
                raise UsageError(
                    f"Two tools are named {each.name}: one is {_from(origins[name])}, "
                    f"and one {_from(each.origin)}. Rename one."
                )
            origins[name] = each.origin

    def skills(self) -> dict[str, Skill]:
        """Spaces and MCP servers may come later. A skill is the same object while it lasts."""
        skills = {skill.name: skill for skill in self.built_in}
        wrapped = {}
        for each in self._extensions():
            known = self._wrapped
            wrapped[each] = skill = known[each] if each in known else self._wrap(each, skills)
            if skill:
                skills[each.name] = skill
        self._wrapped = wrapped
        return skills

    def _wrap(self, tool: Extension, others: Mapping[str, Skill]) -> Skill | None:
        """One that an agent would not take must not break every wake."""
        wrapped = tool.as_tool(self.settings.tool_timeout_seconds, dry_run=self.dry_run)
        skill = Skill(wrapped, tool.traits, tool.origin)
        try:
            if tool.name.replace("-", "_") in {name.replace("-", "_") for name in others}:
                raise ValueError("its name is taken")
            log.debug("Tools: %s %s. %s", skill.spec["name"], skill.effect, skill.about)
        except (ValueError, AttributeError, LookupError, TypeError) as error:
            log.warning("Tools: skipped %s (%s): %r.", tool.name, tool.origin, error)
            return None
        return skill

    def defaults(self) -> Defaults:
        autoload = self.settings.autoload_external_tools
        served = [tool for server in self.servers for tool in server.tools]
        own = [*(self.drop_ins if autoload is None else ()), *served]
        return replace(
            self._ours,
            default_offered=[*self.settings.extra_tools, *(tool.name for tool in own)],
            always_offered=[tool.name for tool in (*self.drop_ins, *self.external) if autoload],
        )

    def sentence_tables(self) -> list[dict[str, Any]]:
        """By name, so that the order of starting does not decide which sentence wins."""
        return [skill_table(e) for e in sorted({"common", *(each.table for each in self.groups)})]

    def slots(self) -> dict[str, SlotReader]:
        return {name: each for group in self.groups for name, each in group.slots().items()}

    def names(self) -> list[str]:
        """Those that people may say, such as a device's. Any thread may ask."""
        kinds = [each.expected_words for each in self._wrapped.values() if each]
        for group in self.groups:
            with carrying_on():
                kinds.append(list(group.names()))
        # They take turns, as the recogniser has room for only the first.
        return [name for turn in zip_longest(*kinds) for name in turn if name]

    def _extensions(self) -> list[Extension]:
        try:
            spaces = self.spaces.extensions()
        except Unavailable as error:
            log.debug("No Tool Spaces: %s", error)  # a profile that lists one says what it lacks
            spaces = []
        served = [tool for server in self.servers for tool in server.tools]
        return [*self.drop_ins, *self.external, *served, *spaces]


def _from(origin: str) -> str:
    return origin if origin == BUILT_IN else f"from {origin}"
