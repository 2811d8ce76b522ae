"""Offers the realtime server, which is off unless the owner has chosen one."""

import logging

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.realtime.server import RealtimeServer
from hey_reachy.features.realtime.settings import RealtimeSettings

log = logging.getLogger(__name__)


class RealtimeFeature:
    server: RealtimeServer

    def __init__(self, life: Lifetime, settings: RealtimeSettings, profiles: ProfileChoice) -> None:
        self.server = life.keep(RealtimeServer(settings, profiles))
        if mode := settings.hf_realtime_connection_mode:
            where = "Pollen's server on Hugging Face" if mode == "deployed" else "your server"
            log.info("Realtime: what is said after a wake goes to %s.", where)
        elif settings.hf_realtime_ws_url:
            log.info("Realtime: off. To use your server, set HF_REALTIME_CONNECTION_MODE=local.")
