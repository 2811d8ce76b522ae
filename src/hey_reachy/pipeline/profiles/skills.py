"""The tool that switches the profile."""

from dataclasses import dataclass

from hey_reachy.pipeline.profiles.choice import ProfileChoice
from hey_reachy.skills.built_in import SkillGroup, built_in
from hey_reachy.skills.plan import Call, Steps
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.wording import Wording
from hey_reachy.wiring.mode import Mode
from hey_reachy.words.locale import result_words
from hey_reachy.words.wording import plain, some_of

MOST_NAMED = 8


class ProfileSwitched(Result):
    name: str


@dataclass(eq=False)
class ProfileSkills(SkillGroup):
    table = "profiles"
    choice: ProfileChoice
    mode: Mode

    def slots(self) -> dict[str, SlotReader]:
        return {"profile": self._named}

    def _named(self, text: str) -> str | None:
        files = self.choice.shelf.files()
        names = {plain(name.replace("_", " ")).replace(" ", ""): name for name in files}
        return names.get(text.replace(" ", ""))

    def _knows(self, wording: Wording) -> float:
        """A scene of the same name comes first."""
        odds, is_named = wording.clause.skills, self._named(plain(wording.words("name")))
        return odds["switch_profile"] + 0.9 * odds["control_home"] if is_named else 0.0

    def _bind(self, wording: Wording) -> Steps:
        name = wording.words("name")
        return (Call("switch_profile", {"name": self._named(plain(name)) or name}),)

    @built_in(effect="changes", is_on="always", bind=_bind, knows=_knows)
    def switch_profile(self, name: str) -> Result:
        """Take on another personality.

        Args:
            name: the profile's name
        """
        if not name:
            names = [each.replace("_", " ") for each in self.choice.shelf.files()]
            words = result_words("which_profile", names=some_of(names, MOST_NAMED, "or"))
            return Sentence(words=words)
        profile = self.choice.find(name) if self.mode.dry_run else self.choice.switch_to(name)
        return ProfileSwitched(name=profile.name.replace("_", " "))
