"""Builds what an owner makes their own: profiles, facts, timers and tools."""

import logging
import os
from contextlib import ExitStack, closing
from dataclasses import dataclass

from hey_reachy.app.engines import Engines
from hey_reachy.app.mode import Mode
from hey_reachy.body.reach import Reach
from hey_reachy.extensions.drop_ins import load_drop_ins
from hey_reachy.extensions.mcp_servers import McpServer, read_servers
from hey_reachy.extensions.pollen_deps import RobotParts
from hey_reachy.extensions.registry import Registry
from hey_reachy.extensions.spaces import Spaces
from hey_reachy.launcher.assets import Assets
from hey_reachy.memory.facts import Facts
from hey_reachy.memory.timers import Timers
from hey_reachy.profiles.access import ToolAccess
from hey_reachy.profiles.choice import ProfileChoice
from hey_reachy.tools.dances import DanceTools
from hey_reachy.tools.emotions import EmotionTools
from hey_reachy.tools.lake import LakeTools
from hey_reachy.tools.manners import MannerTools
from hey_reachy.tools.motion import MotionTools
from hey_reachy.tools.notes import FactTools, TimerTools
from hey_reachy.tools.personality import PersonalityTools
from hey_reachy.tools.toolbox import optional_tools, twelve_tools
from hey_reachy.tools.vision import VisionTools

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


def build_registry(assets: Assets, engines: Engines, own: Belongings, mode: Mode) -> Registry:
    settings, body, camera = assets.settings, engines.body, engines.sight.camera
    vision = VisionTools(_look_at_nothing if mode.blind else engines.sight.look)
    feelings = EmotionTools(body, engines.voice, engines.emotions)
    manners = MannerTools(
        engines.tracker, engines.voice.volume, camera, body, settings, engines.robot.state
    )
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
        twelve_tools(vision, MotionTools(body, Reach()), feelings, LakeTools(engines.lake)),
        optional_tools(
            vision, DanceTools(body), manners, FactTools(own.facts), TimerTools(own.timers)
        ),
        [PersonalityTools(own.choice, mode.dry_run).switch_profile],
        drop_ins,
        from_external,
        own.servers,
        own.spaces,
        mode.dry_run,
    )


async def _look_at_nothing(question: str) -> str:
    return "The camera is off for this evaluation."
