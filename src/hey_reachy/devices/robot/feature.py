"""Finds or starts the robot's daemon, and connects to it."""

import logging

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import RobotAttached
from hey_reachy.core.settings import Settings
from hey_reachy.devices.robot import checks
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.devices.robot.daemon import Daemon, find_or_start_daemon
from hey_reachy.devices.robot.settings import SoundSettings
from hey_reachy.devices.robot.sound_cards import SoundCards
from hey_reachy.wiring.app import App, Feature, Part, the_children

log = logging.getLogger(__name__)


@Part
def the_sound_cards(app: App) -> SoundCards:
    return SoundCards(app.settings(SoundSettings).reachy_audio_card)


@Part
def the_daemon(app: App) -> Daemon:
    def take_up_the_robot() -> None:
        app.publish(RobotAttached())
        the_robot(app).connect()

    settings, simulate = app.settings(Settings), app.mode.simulate
    if not app.mode.dry_run:
        with carrying_on():
            return find_or_start_daemon(
                settings, the_children(app), simulate=simulate, on_replaced=take_up_the_robot
            )
    return Daemon(settings.reachy_host)


@Part
def the_robot(app: App) -> Robot:
    def connect() -> None:
        with carrying_on("Everything else still works."):
            if daemon.child:
                daemon.child.wait_until_ready()
            robot.connect()
        if not (daemon.address.is_local or robot.streams):
            log.warning(
                "The robot's microphone, speaker and camera cannot be used from here, so this "
                "machine's stand in. docs/robots.md says what they need."
            )

    daemon = the_daemon(app)
    robot = app.keep(Robot(daemon.address, app.mode.lent_robot))
    if daemon.child:  # which has no media, so no later part waits to learn of that
        app.before_ready(connect)
    elif not app.mode.dry_run:
        connect()
    return robot


ROBOT = Feature(parts=[the_robot], checks=[checks.usb, checks.robot])
