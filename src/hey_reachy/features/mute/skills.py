"""Muting by words."""

from dataclasses import dataclass

from strands import ToolContext

from hey_reachy.core.mode import Mode
from hey_reachy.features.mute.switch import MuteSwitch
from hey_reachy.language.locale import result_words
from hey_reachy.skills.result import Result
from hey_reachy.skills.stopping import is_guest
from hey_reachy.skills.toolbox import built_in


class MuteState(Result):
    muted: bool

    @property
    def text(self) -> str:
        return result_words("muted" if self.muted else "unmuted")


@dataclass(eq=False)
class MuteSkills:
    switch: MuteSwitch
    mode: Mode

    @built_in(effect="changes", is_open_to_guests=True, is_always_on=True, takes={"muted": "way"})
    def mute_microphone(self, tool_context: ToolContext, muted: bool = True) -> Result:
        """Stop or start listening.

        Args:
            muted: true to stop
        """
        if self.mode.dry_run:
            return MuteState(muted=muted)
        self.switch.set(muted=muted, by_guest=is_guest(tool_context))
        return MuteState(muted=self.switch.muted)
