"""Finds or starts the robot's daemon, and connects to it."""

import logging

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import RobotAttached
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.robot.connection import Robot
from hey_reachy.features.robot.daemon import Daemon, find_or_start_daemon
from hey_reachy.features.robot.settings import SoundSettings
from hey_reachy.features.robot.sound_cards import SoundCards
from hey_reachy.launcher.children import Children

log = logging.getLogger(__name__)


class RobotFeature:
    daemon: Daemon
    robot: Robot
    cards: SoundCards

    def __init__(
        self, life: Lifetime, mode: Mode, settings: SoundSettings, children: Children
    ) -> None:
        def take_up_the_robot() -> None:
            life.publish(RobotAttached())
            self.robot.connect()

        self.cards = SoundCards(settings.reachy_audio_card)
        self.daemon = Daemon(settings.reachy_host)
        if not mode.dry_run:
            with carrying_on():
                self.daemon = find_or_start_daemon(
                    settings, children, simulate=mode.simulate, on_replaced=take_up_the_robot
                )
        self.robot = life.keep(Robot(self.daemon.address, mode.lent_robot))
        if self.daemon.child:  # which has no media, so no later feature waits to learn of that
            life.before_ready(self._connect)
        elif not mode.dry_run:
            self._connect()

    def _connect(self) -> None:
        with carrying_on("Everything else still works."):
            if self.daemon.child:
                self.daemon.child.wait_until_ready()
            self.robot.connect()
        if not (self.daemon.address.is_local or self.robot.streams):
            log.warning(
                "The robot's microphone, speaker and camera cannot be used from here, so this "
                "machine's stand in. docs/robots.md says what they need."
            )
