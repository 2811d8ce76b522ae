"""The tool that switches the profile."""

from dataclasses import dataclass

from hey_reachy.core.mode import Mode
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.language.locale import result_words
from hey_reachy.language.wording import plain, some_of
from hey_reachy.skills.plan import Call, Steps
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.toolbox import built_in
from hey_reachy.skills.wording import Wording

MOST_NAMED = 8


class ProfileSwitched(Result):
    name: str


@dataclass(eq=False)
class ProfileSkills:
    choice: ProfileChoice
    mode: Mode

    @property
    def slots(self) -> dict[str, SlotReader]:
        return {"profile": self._named}

    def _named(self, text: str) -> str | None:
        names = {
            plain(name.replace("_", " ")).replace(" ", ""): name
            for name in self.choice.shelf.files()
        }
        return names.get(text.replace(" ", ""))

    def _knows(self, wording: Wording) -> float:
        """A scene of the same name comes first."""
        odds, is_named = wording.clause.skills, self._named(plain(wording.words("name")))
        return odds["switch_profile"] + 0.9 * odds["control_home"] if is_named else 0.0

    def _bind(self, wording: Wording) -> Steps:
        name = wording.words("name")
        return (Call("switch_profile", {"name": self._named(plain(name)) or name}),)

    @built_in(effect="changes", is_always_on=True, bind=_bind, knows=_knows)
    def switch_profile(self, name: str) -> Result:
        """Take on another personality.

        Args:
            name: the profile's name
        """
        if not name:
            names = [each.replace("_", " ") for each in self.choice.shelf.files()]
            return Sentence(
                words=result_words("which_profile", names=some_of(names, MOST_NAMED, "or"))
            )
        profile = self.choice.find(name) if self.mode.dry_run else self.choice.switch_to(name)
        return ProfileSwitched(name=profile.name.replace("_", " "))
