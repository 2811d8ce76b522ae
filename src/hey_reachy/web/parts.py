"""What the page may reach."""

from dataclasses import dataclass

from hey_reachy.body.mover import Mover
from hey_reachy.body.robot import Robot
from hey_reachy.brain.persona import Personas
from hey_reachy.core.events import EventBus
from hey_reachy.core.settings import Settings
from hey_reachy.ears.microphone import Microphone
from hey_reachy.ears.mute import MuteSwitch
from hey_reachy.extensions.spaces import Spaces
from hey_reachy.eyes.camera import Camera
from hey_reachy.lake.queries import Lake
from hey_reachy.loop.worker import Worker
from hey_reachy.memory.facts import Facts
from hey_reachy.memory.timers import Timers
from hey_reachy.triggers.routing import Router


@dataclass(frozen=True)
class Parts:
    settings: Settings
    program: list[str]
    """The command line that runs this installation."""
    router: Router
    worker: Worker
    events: EventBus
    body: Mover
    robot: Robot
    microphone: Microphone
    mute: MuteSwitch
    camera: Camera
    lake: Lake
    facts: Facts
    timers: Timers
    spaces: Spaces
    personas: Personas
