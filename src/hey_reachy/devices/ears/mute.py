"""The switch that stops all listening. A restart must not undo it, so it is kept as a file."""

import logging
import threading
from dataclasses import dataclass
from pathlib import Path

from strands import ToolContext

from hey_reachy.core.events import MuteChanged, Subscriber
from hey_reachy.core.storage import write_whole
from hey_reachy.skills.built_in import SkillGroup, built_in, is_guest
from hey_reachy.skills.result import Result
from hey_reachy.wiring.mode import Mode
from hey_reachy.words.locale import result_words

log = logging.getLogger(__name__)

# Any other content, and none, is the owner's own mute.
GUEST_MARK = '{"version": 1, "by": "mqtt"}'
OWNER_MARK = '{"version": 1, "by": "owner"}'


class MuteSwitch:
    """Any thread may read or set it. A guest, which is an untrusted broker, lifts only its own."""

    def __init__(self, folder: Path, publish: Subscriber = lambda _: None) -> None:
        self.marker = marker = folder / "muted"
        self._publish = publish
        self._changing = threading.Lock()
        self.muted = marker.exists()
        self._is_owners = self.muted
        try:
            self._is_owners = self.muted and marker.read_bytes() != GUEST_MARK.encode()
        except OSError as error:
            log.warning("Cannot read who muted the robot: %s.", error)

    def set(self, *, muted: bool, by_guest: bool = False) -> None:
        with self._changing:
            if not (by_guest and self._is_owners):
                self.muted, self._is_owners = muted, muted and not by_guest
                self._store()
            elif not muted:
                log.warning(
                    "MQTT cannot undo a mute that was made here. Unmute it on the page, "
                    "or set MQTT_TRUSTED=1."
                )
        self._publish(MuteChanged(muted=self.muted))

    def _store(self) -> None:
        try:
            if self.muted:
                write_whole(self.marker, OWNER_MARK if self._is_owners else GUEST_MARK)
            else:
                self.marker.unlink(missing_ok=True)
        except OSError as error:
            log.warning("The mute switch works, but a restart will undo it: %s.", error)


class MuteState(Result):
    muted: bool

    @property
    def text(self) -> str:
        return result_words("muted" if self.muted else "unmuted")


@dataclass(eq=False)
class MuteSkills(SkillGroup):
    table = "mute"
    switch: MuteSwitch
    mode: Mode

    @built_in(effect="changes", is_open_to_guests=True, is_on="always", takes={"muted": "way"})
    def mute_microphone(self, tool_context: ToolContext, muted: bool = True) -> Result:
        """Stop or start listening.

        Args:
            muted: true to stop
        """
        if self.mode.dry_run:
            return MuteState(muted=muted)
        self.switch.set(muted=muted, by_guest=is_guest(tool_context))
        return MuteState(muted=self.switch.muted)
