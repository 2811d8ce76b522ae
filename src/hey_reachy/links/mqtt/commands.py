"""The `send` command."""

import logging
import os
from typing import Annotated

import typer

from hey_reachy.core.errors import UsageError
from hey_reachy.core.settings import read_settings
from hey_reachy.core.terminal import RobotName
from hey_reachy.links.mqtt.settings import MqttSettings

log = logging.getLogger(__name__)


def add_to(commands: typer.Typer) -> None:
    commands.command()(send)


def send(
    payload: Annotated[str, typer.Argument(help="JSON or plain text.")],
    robot_name: RobotName = None,
    topic: Annotated[str | None, typer.Option(help="Another topic, such as a group's.")] = None,
) -> None:
    """Publish a message to the robot's action topic."""
    from hey_reachy.links.mqtt.broker import send_once

    settings = read_settings(MqttSettings, robot_name=robot_name, iot_topic=topic)
    if not payload.strip():
        raise UsageError("The payload is empty.")
    send_once(settings, settings.action_topic, os.fsencode(payload))
    log.info("Sent to %s.", settings.action_topic)
