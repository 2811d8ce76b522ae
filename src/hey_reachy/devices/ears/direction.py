"""Where a voice came from, by the robot's microphone array on USB."""

import logging
import math
import threading

from reachy_mini.media.audio_doa import AudioDoA

log = logging.getLogger(__name__)


class VoiceDirection:
    def __init__(self) -> None:
        self._one_at_a_time = threading.Lock()

    def bearing(self) -> float | None:
        """Degrees to the left of the head. The array cannot tell front from back."""
        if not self._one_at_a_time.acquire(blocking=False):
            return None
        try:
            array = AudioDoA()  # found anew each time, as it may have been unplugged
            try:
                reading = array.get_DoA()
            finally:
                array.close()
        except (OSError, ValueError) as error:
            log.debug("The microphone array gave no direction: %r", error)
            return None
        finally:
            self._one_at_a_time.release()
        return reading and 90 - math.degrees(reading[0])
