"""Loads the owner's tool files, and puts them beside every other skill."""

import logging

from hey_reachy.core.mode import Mode
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.emotions.library import Emotions
from hey_reachy.features.eyes.camera import Camera
from hey_reachy.features.eyes.tracking import FaceTracker
from hey_reachy.features.mcp.servers import McpServer
from hey_reachy.features.mcp.spaces import Spaces
from hey_reachy.features.profiles.access import CurrentDefaults, ToolAccess
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.robot.connection import Robot
from hey_reachy.features.tools.drop_ins import load_drop_ins
from hey_reachy.features.tools.persona import Personas
from hey_reachy.features.tools.pollen_deps import RobotParts
from hey_reachy.features.tools.registry import Registry
from hey_reachy.features.tools.settings import ToolSettings
from hey_reachy.launcher.assets import Assets
from hey_reachy.skills.toolbox import Toolbox

log = logging.getLogger(__name__)


class ToolsFeature:
    registry: Registry
    defaults: CurrentDefaults
    personas: Personas

    def __init__(
        self,
        assets: Assets,
        mode: Mode,
        settings: ToolSettings,
        toolbox: Toolbox,
        choice: ProfileChoice,
        access: ToolAccess,
        servers: list[McpServer],
        spaces: Spaces,
        emotions: Emotions,
        body: Mover,
        robot: Robot,
        camera: Camera,
        tracker: FaceTracker,
    ) -> None:
        lent = RobotParts(body, robot, camera, tracker, settings.reachy_data_dir)
        ours = dict.fromkeys((folder / "tools").resolve() for folder in assets.homes)
        drop_ins = [tool for folder in ours for tool in load_drop_ins(folder, lent)]
        other = settings.reachy_mini_external_tools_directory
        external = load_drop_ins(other, lent) if other and other.resolve() not in ours else []
        for server in servers:
            server.wait()
        self.registry = Registry(
            settings=settings,
            built_in=toolbox.all_skills(),
            drop_ins=drop_ins,
            external=external,
            servers=servers,
            spaces=spaces,
            dry_run=mode.dry_run,
        )
        self.defaults = self.registry.defaults
        self.personas = Personas(choice, access, self.registry, list(emotions))
        persona = self.personas.current()
        if off := [tool.name for tool in drop_ins if not persona.name_for(tool.name)]:
            log.info(
                "Tools: the profile %s does not list %s.", persona.profile.name, ", ".join(off)
            )
