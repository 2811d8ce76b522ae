"""Serves the ESPHome API, where SATELLITE_KEY is set."""

import logging
from contextlib import ExitStack
from functools import partial

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.ears.follow_ups import FollowUps
from hey_reachy.features.home.settings import HomeSettings
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.satellite.settings import SatelliteSettings
from hey_reachy.features.voice.speech import Voice
from hey_reachy.features.voice.volume import Volume

log = logging.getLogger(__name__)


class SatelliteFeature:
    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        settings: SatelliteSettings,
        home: HomeSettings,
        queue: Queue,
        voice: Voice,
        volume: Volume,
        follow_ups: FollowUps,
    ) -> None:
        if not (mode.is_live and settings.satellite_key):
            return
        from hey_reachy.features.satellite.announcer import Announcer
        from hey_reachy.features.satellite.identity import Identity
        from hey_reachy.features.satellite.player import Player
        from hey_reachy.features.satellite.server import Server
        from hey_reachy.features.satellite.session import Session

        identity = Identity(settings.robot_name, home.ha_area)
        announcer = Announcer(queue, voice, follow_ups)
        player = Player(queue, voice)
        queue.also_stop(player.stop)
        life.on_stop(player.stop)
        server = Server(
            str(settings.satellite_host),
            settings.satellite_port,
            settings.satellite_key.get_secret_value(),
            identity,
            partial(Session, identity=identity, announcer=announcer, player=player, volume=volume),
        )
        life.repeat("The satellite", server.accept)
        life.on_stop(server.close)
        life.subscribe(server.report_volume)
        life.keep(ExitStack()).enter_context(identity.announced(*server.address))
        log.info(
            "Satellite: Home Assistant can add %s, on port %d.", identity.name, server.address[1]
        )
