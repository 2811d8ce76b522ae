"""The tool that switches the profile."""

from dataclasses import dataclass

from strands import tool

from hey_reachy.language.locale import reply
from hey_reachy.language.wording import plain, some_of
from hey_reachy.profiles.choice import ProfileChoice
from hey_reachy.skills.skill import SlotReader, skill

MOST_NAMED = 8


@dataclass(eq=False)
class PersonalityTools:
    choice: ProfileChoice
    dry_run: bool

    @property
    def slots(self) -> dict[str, SlotReader]:
        return {"profile": self._named}

    def _named(self, text: str) -> str | None:
        names = {
            plain(name.replace("_", " ")).replace(" ", ""): name
            for name in self.choice.shelf.files()
        }
        return names.get(text.replace(" ", ""))

    @skill(effect="changes", is_always_on=True)
    @tool
    def switch_profile(self, name: str) -> str:
        """Take on another personality.

        Args:
            name: the profile's name
        """
        if not name:
            names = [each.replace("_", " ") for each in self.choice.shelf.files()]
            return reply("which_profile", names=some_of(names, MOST_NAMED, "or"))
        profile = self.choice.find(name) if self.dry_run else self.choice.switch_to(name)
        return f"Switched to the {profile.name.replace('_', ' ')} profile."
