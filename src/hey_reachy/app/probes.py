"""`doctor`'s checks of the devices that a running assistant has open."""

import time
from collections.abc import Iterator

from hey_reachy.app.engines import Engines
from hey_reachy.core.installation import command
from hey_reachy.core.settings import Settings, is_none
from hey_reachy.doctor import senses
from hey_reachy.doctor.exam import SWITCHED_OFF
from hey_reachy.ears.audio import BLOCK_SECONDS


def probe_device(settings: Settings, engines: Engines, part: str) -> tuple[str, str]:

    def peaks() -> Iterator[float]:
        while True:
            time.sleep(BLOCK_SECONDS)
            yield engines.microphone.level or 0.0

    if part == "camera":
        return senses.picture_from(engines.sight.camera)
    if is_none(settings.audio_out if part == "speaker" else settings.mic_dev):
        return SWITCHED_OFF
    if part == "speaker" and engines.speaker:
        return senses.sound_through(engines.speaker)
    if engines.mute.muted:
        return senses.MUTED
    if engines.microphone.level is None:
        return "fail", f"No sound comes. Plug in the robot, set MIC_DEV, or run {command('setup')}."
    return senses.level_of("The microphone", peaks())
