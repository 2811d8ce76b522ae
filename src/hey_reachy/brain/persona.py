"""What a profile comes to: a system prompt, and the tools that a wake may use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from strands.types.tools import AgentTool, ToolSpec

from hey_reachy.brain import prompt
from hey_reachy.brain.task import Act
from hey_reachy.brain.tool_finder import ToolFinder
from hey_reachy.errors import Notice, Unavailable
from hey_reachy.extensions.registry import Registry
from hey_reachy.installation import command
from hey_reachy.language.meaning import Meaning
from hey_reachy.language.wording import some_of
from hey_reachy.profiles.access import Access, ToolAccess, twins_of
from hey_reachy.profiles.choice import ProfileChoice
from hey_reachy.profiles.profile import Profile
from hey_reachy.tools.toolbox import specs_of

SWITCHED_OFF = "Sorry, that's switched off in this profile."
WORTH_SHOWING = 0.2


@dataclass(frozen=True)
class Persona:
    profile: Profile
    offered: Mapping[str, AgentTool]
    reflex_only: Mapping[str, AgentTool]
    specs: Mapping[str, ToolSpec]
    """Of those that are offered."""
    finder: ToolFinder
    silent: frozenset[str]
    native_prompt: str
    constrained_prompt: str
    most_shown: int

    def name_for(self, tool: str) -> str | None:
        """The tool itself or its twin, if the profile permits one."""
        return next(
            (name for name in twins_of(tool) if name in {**self.offered, **self.reflex_only}), None
        )

    def bound(self, acts: Sequence[Act], *, quietly: bool = False) -> list[Act]:
        """The acts that the profile permits, and a word on the rest."""
        kept: list[Act] = []
        was_refused = False
        for act in acts:
            if isinstance(act, str):
                kept.append(act)
            elif name := self.name_for(act.name):
                kept.append(replace(act, name=name))
            elif not quietly:
                was_refused = True
                if kept and isinstance(kept[-1], str):  # words that announce it
                    kept.pop()
        return [*kept, SWITCHED_OFF] if was_refused else kept

    def prefix(self, *, is_constrained: bool) -> tuple[str, list[ToolSpec]]:
        """The system prompt and the tools that every wake starts with."""
        if is_constrained:
            return self.constrained_prompt, []
        return self.native_prompt, [self.specs[name] for name in self.shown()]

    def shown(self, request: str = "", recent: Sequence[str] = ()) -> list[str]:
        """For native tool calling. Of too many, the likely ones follow those that never change."""
        if len(self.offered) <= self.most_shown:
            return list(self.offered)
        fixed = [name for name in self.offered if name not in self.finder.summaries]
        ranked = self.finder.ranked(request) if request else []
        likely = [name for name in recent if name in self.finder.summaries]
        likely += [name for likeness, name in ranked if likeness >= WORTH_SHOWING]
        room = max(0, self.most_shown - len(fixed))
        return [*fixed, *sorted(list(dict.fromkeys(likely))[:room])]


@dataclass
class Personas:
    """Any thread may ask. A persona is built again only when a part of it has changed."""

    choice: ProfileChoice
    access: ToolAccess
    registry: Registry
    meaning: Meaning
    emotions: Sequence[str]
    _last: tuple[object, Persona] | None = None
    _notice: Notice = field(default_factory=Notice)

    def current(self, name: str | None = None) -> Persona:
        """`name` chooses a profile for one wake."""
        profile = self.choice.find(name) if name else self.choice.current()
        entries, access = self.registry.entries(), self._access_of(profile)
        key = (profile, access, [id(entries[each].tool) for each in entries])
        if (last := self._last) and last[0] == key:
            return last[1]
        if lacking := [each for each in access.permitted if each not in entries]:
            self._notice.warn(
                f"Profile {profile.name}: no tool is installed as {some_of(lacking, 10)}. "
                f"The rest works. For a Space's tools, run {command('tool-spaces add NAME')}."
            )
        offered = {each: entry.tool for each, entry in entries.items() if each in access.offered}
        reflex_only = [entries[each].tool for each in access.reflex_only if each in entries]
        specs, settings = specs_of(list(offered.values())), self.registry.settings
        twelve = {name for tool in self.registry.twelve for name in twins_of(tool.tool_name)}
        persona = Persona(
            profile,
            offered,
            {tool.tool_name: tool for tool in (*reflex_only, *self.registry.always)},
            specs,
            ToolFinder(self.meaning, {k: spec for k, spec in specs.items() if k not in twelve}),
            frozenset(each for each in offered if entries[each].is_silent),
            prompt.system_prompt(profile.instructions, offered, self.emotions),
            prompt.constrained_system_prompt(
                profile.instructions, offered, () if settings.reflexes else self.emotions
            ),
            settings.max_offered_tools,
        )
        self._last = (key, persona)
        return persona

    def _access_of(self, profile: Profile) -> Access:
        try:
            return self.access.of(profile, self.registry.defaults())
        except Unavailable as error:
            self._notice.warn(f"{error} Until then each profile has its own tools.")
            return Access(profile.default_tools, (), is_overridden=False)
