"""The one switch that the page, MQTT and a request all set."""

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.settings import Settings
from hey_reachy.features.mute.switch import MuteSwitch


class MuteFeature:
    switch: MuteSwitch

    def __init__(self, life: Lifetime, settings: Settings) -> None:
        self.switch = MuteSwitch(settings.reachy_data_dir, life.publish)
