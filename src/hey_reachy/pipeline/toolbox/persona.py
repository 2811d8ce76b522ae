"""What a profile comes to: a system prompt, and the skills that a wake may use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from strands.types.tools import ToolSpec

from hey_reachy.core.errors import Notice, Unavailable
from hey_reachy.core.installation import command
from hey_reachy.pipeline.profiles.access import Access, ToolAccess, twins_of
from hey_reachy.pipeline.profiles.choice import ProfileChoice
from hey_reachy.pipeline.profiles.profile import Profile
from hey_reachy.pipeline.toolbox.toolbox import Toolbox
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.words import prompt
from hey_reachy.words.wording import some_of


@dataclass(frozen=True)
class Persona:
    profile: Profile
    permitted: Mapping[str, Skill]
    known: Mapping[str, Skill]
    """With the built-in skills that are switched off, so that it can say that they are."""
    listed: Sequence[str]
    """Those that a large model is shown at every wake, if there is room."""
    most_shown: int
    emotions: Sequence[str]

    def name_for(self, tool: str) -> str | None:
        """The tool itself or its twin, if the profile permits one."""
        return next((name for name in twins_of(tool) if name in self.permitted), None)

    def system_prompt(self, *, is_small: bool) -> str:
        identity = self.profile.instructions
        return prompt.system_prompt(identity, self.listed, self.emotions, is_small=is_small)

    def prefix(self, *, is_small: bool) -> tuple[str, list[ToolSpec]]:
        """The system prompt and the tools that every wake starts with."""
        tools = [] if is_small else [self.permitted[name].spec for name in self.shown()]
        return self.system_prompt(is_small=is_small), tools

    def shown(self, likely: Sequence[str] = ()) -> list[str]:
        """For native tool calling. The likely ones follow those that never change."""
        fixed = list(self.listed)
        if len(fixed) > self.most_shown:
            fixed = [name for name in fixed if self.permitted[name].origin == BUILT_IN]
        others = [name for name in dict.fromkeys(likely) if name in self.permitted.keys() - fixed]
        return [*fixed, *sorted(others[: max(0, self.most_shown - len(fixed))])]


@dataclass
class Personas:
    """Any thread may ask."""

    choice: ProfileChoice
    access: ToolAccess
    toolbox: Toolbox
    emotions: Sequence[str]
    _unreadable: Notice = field(default_factory=Notice)
    _lacking: Notice = field(default_factory=Notice)

    def current(self, name: str | None = None) -> Persona:
        """`name` chooses a profile for one wake."""
        profile = self.choice.find(name) if name else self.choice.current()
        skills = self.toolbox.skills()
        try:
            access = self.access.of(profile, self.toolbox.defaults())
        except Unavailable as error:
            self._unreadable.warn(f"{error} Until then each profile has its own tools.")
            access = Access(profile.default_tools, (), is_overridden=False)
        names = {*skills, *self.toolbox.all_ours}  # one of ours may be there only with its settings
        if lacking := [each for each in access.permitted if each not in names]:
            self._lacking.warn(
                f"Profile {profile.name}: no tool is installed as {some_of(lacking, 10)}. "
                f"The rest works. For a Space's tools, run {command('tool-spaces add NAME')}."
            )
        permitted = {
            k: s
            for k, s in skills.items()
            if s.workings.is_on == "always" or (s.workings.comes_with or k) in access.permitted
        }
        known = {k: s for k, s in skills.items() if k in permitted or s.origin == BUILT_IN}
        listed = [each for each in skills if each in access.offered]
        most_shown = self.toolbox.settings.max_offered_tools
        return Persona(profile, permitted, known, listed, most_shown, self.emotions)
