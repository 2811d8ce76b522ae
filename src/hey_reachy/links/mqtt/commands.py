"""The `send` command."""

import logging
import os
from contextlib import closing
from typing import Annotated

import typer

from hey_reachy.core.errors import Unavailable, UsageError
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
    from hey_reachy.links.mqtt.broker import Broker, stable_client_id

    settings = read_settings(MqttSettings, robot_name=robot_name, iot_topic=topic)
    if not payload.strip():
        raise UsageError("The payload is empty.")
    # With the assistant's own id, the broker would disconnect the assistant.
    with closing(Broker(settings, f"{stable_client_id(settings)}-{os.getpid()}")) as broker:
        broker.connect()
        if broker.problem:
            raise Unavailable(
                f"Cannot use {broker.address.url}: {broker.problem}. "
                "Check the broker, its address and the credentials."
            )
        broker.confirm(broker.publish(settings.action_topic, os.fsencode(payload)))
    log.info("Sent to %s.", settings.action_topic)
