"""Names the settings of Pollen's app that have no meaning here."""

import logging
import os

log = logging.getLogger(__name__)


HOSTED_VOICE_SETTINGS = ("HF_REALTIME_", "REALTIME_TRANSCRIPTION_", "BACKEND_PROVIDER")


class PollenFeature:
    def __init__(self) -> None:
        if unused := sorted(name for name in os.environ if name.startswith(HOSTED_VOICE_SETTINGS)):
            log.warning("Unused, as no hosted voice back end is: %s.", ", ".join(unused))
