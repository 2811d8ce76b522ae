"""Builds what an owner makes their own: profiles, facts, timers and tools."""

import logging
import os
from contextlib import ExitStack, closing
from dataclasses import dataclass

from hey_reachy.app.engines import Engines
from hey_reachy.app.mode import Mode
from hey_reachy.body.reach import Reach
from hey_reachy.core.events import EventBus, MuteChanged
from hey_reachy.core.settings import Settings
from hey_reachy.extensions.drop_ins import load_drop_ins
from hey_reachy.extensions.mcp_servers import McpServer, read_servers
from hey_reachy.extensions.pollen_deps import RobotParts
from hey_reachy.extensions.registry import Registry
from hey_reachy.extensions.spaces import Spaces
from hey_reachy.language.emotion_picker import EmotionPicker
from hey_reachy.launcher.assets import Assets
from hey_reachy.memory.facts import Facts
from hey_reachy.memory.timers import Timers
from hey_reachy.profiles.access import ToolAccess
from hey_reachy.profiles.choice import ProfileChoice
from hey_reachy.skills.arithmetic import ArithmeticTools
from hey_reachy.skills.dances import DanceTools
from hey_reachy.skills.emotions import EmotionTools
from hey_reachy.skills.facts import FactTools
from hey_reachy.skills.motion import MotionTools
from hey_reachy.skills.personality import PersonalityTools
from hey_reachy.skills.sensors.tools import LakeTools
from hey_reachy.skills.skill import Skill
from hey_reachy.skills.status import StatusTools
from hey_reachy.skills.timers import TimerTools
from hey_reachy.skills.vision import VisionTools

log = logging.getLogger(__name__)

HOSTED_VOICE_SETTINGS = ("HF_REALTIME_", "REALTIME_TRANSCRIPTION_", "BACKEND_PROVIDER")


@dataclass(frozen=True)
class Belongings:
    choice: ProfileChoice
    access: ToolAccess
    facts: Facts
    timers: Timers
    spaces: Spaces
    servers: list[McpServer]


def open_belongings(assets: Assets, mode: Mode, stack: ExitStack) -> Belongings:
    """First of all, so that a wrong profile is refused at once and MCP servers start meanwhile."""
    folder, choice = assets.settings.reachy_data_dir, ProfileChoice(assets.settings, mode.profile)
    for problem in choice.shelf.read_all()[1]:
        log.warning("A profile cannot be used. %s", problem)
    if unused := sorted(name for name in os.environ if name.startswith(HOSTED_VOICE_SETTINGS)):
        log.warning("Unused, as no hosted voice back end is: %s.", ", ".join(unused))
    servers = read_servers(assets.mcp_config()).items()
    return Belongings(
        choice,
        ToolAccess(folder),
        Facts(folder, dry_run=mode.dry_run),
        Timers(folder, dry_run=mode.dry_run),
        stack.enter_context(closing(Spaces(folder))),
        [stack.enter_context(closing(McpServer(name, config))) for name, config in servers],
    )


def build_tool_groups(
    settings: Settings,
    engines: Engines,
    own: Belongings,
    picker: EmotionPicker,
    events: EventBus,
    mode: Mode,
) -> list[object]:
    """In the order in which a model sees their tools."""

    def set_muted(muted: bool, by_guest: bool) -> bool:
        if mode.dry_run:
            return muted
        engines.mute.set(muted=muted, by_guest=by_guest)
        events.publish(MuteChanged(muted=engines.mute.muted))
        return engines.mute.muted

    body, camera, volume = engines.body, engines.sight.camera, engines.voice.volume
    return [
        VisionTools(_look_at_nothing if mode.blind else engines.sight.look),
        MotionTools(body, Reach()),
        EmotionTools(body, engines.voice, engines.emotions, picker),
        LakeTools(engines.lake),
        DanceTools(body),
        StatusTools(
            engines.tracker, volume, camera, body, settings, engines.robot.state, set_muted
        ),
        FactTools(own.facts),
        TimerTools(own.timers),
        ArithmeticTools(),
        PersonalityTools(own.choice, mode.dry_run),
    ]


def build_registry(
    assets: Assets, engines: Engines, own: Belongings, built_in: list[Skill], mode: Mode
) -> Registry:
    settings, body, camera = assets.settings, engines.body, engines.sight.camera
    parts = RobotParts(body, engines.robot, camera, engines.tracker, settings.reachy_data_dir)
    external = settings.reachy_mini_external_tools_directory
    ours = {(folder / "tools").resolve(): None for folder in assets.homes}
    is_ours = external is not None and external.resolve() in ours
    drop_ins = [tool for folder in ours for tool in load_drop_ins(folder, parts)]
    from_external = load_drop_ins(external, parts) if external and not is_ours else []
    for server in own.servers:
        server.wait()
    return Registry(
        settings,
        built_in,
        drop_ins,
        from_external,
        own.servers,
        own.spaces,
        mode.dry_run,
    )


async def _look_at_nothing(question: str) -> str:
    return "The camera is off for this evaluation."
