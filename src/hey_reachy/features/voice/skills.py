"""The volume."""

from dataclasses import dataclass

from hey_reachy.features.voice.volume import Volume
from hey_reachy.language.amounts import amounts_in
from hey_reachy.language.fractions import shares_in
from hey_reachy.language.locale import phrases, table
from hey_reachy.language.wording import plain_words
from hey_reachy.skills.plan import Call, Steps, Wording
from hey_reachy.skills.result import Result
from hey_reachy.skills.toolbox import built_in

VOLUME_STEP = 20
QUIETEST_STEP = 10  # "quieter" never makes it silent


class VolumeLevel(Result):
    percent: int


@dataclass(eq=False)
class VoiceSkills:
    volume: Volume

    def _read_volume(self, wording: Wording) -> Steps:
        words = plain_words(wording.attempts[-1])
        levels = [each.value for each in amounts_in(words)]
        levels += [level for name, level in table("words")["percentages"].items() if name in words]
        levels += [100 * share for share in shares_in(words)]
        is_quieter = phrases("quieter").found_in(words)
        way = -1 if is_quieter else int(phrases("louder").found_in(words))
        arguments = {"change": way * VOLUME_STEP} if way else {}
        if levels and not phrases("by").found_in(words):
            arguments = {"level": round(levels[-1])}
        return (Call("volume_control", arguments),)

    @built_in(effect="changes", is_always_on=True, read=_read_volume)
    def volume_control(
        self, device: str = "speaker", level: int | None = None, change: int = 0
    ) -> Result:
        """Set the speaker's volume, or tell it.

        Args:
            device: only speaker
            level: optional, 0 to 100
            change: optional, added to the level
        """
        if device.strip().lower() != "speaker":
            raise ValueError("Only the speaker's volume can be set.")
        if level is not None:
            self.volume.set(level)
        elif change:
            self.volume.set(
                max(self.volume.percent + change, min(self.volume.percent, QUIETEST_STEP))
            )
        return VolumeLevel(percent=self.volume.percent)
