"""Gathers every feature's skills and the owner's tools, and opens the gate's choices."""

import json
import logging
import os
from contextlib import closing
from functools import partial
from typing import Any

from fastapi import APIRouter

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.devices.body.feature import the_body, the_pushes
from hey_reachy.devices.eyes.feature import the_camera, the_face_tracker
from hey_reachy.devices.robot.feature import the_robot
from hey_reachy.devices.voice.setup import installed_voices
from hey_reachy.pipeline.models.settings import RealtimeSettings
from hey_reachy.pipeline.profiles.access import ToolAccess
from hey_reachy.pipeline.profiles.feature import the_profile_choice
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.toolbox.drop_ins import load_drop_ins
from hey_reachy.pipeline.toolbox.extension import Extension
from hey_reachy.pipeline.toolbox.gate import Choices
from hey_reachy.pipeline.toolbox.gate_answers import Answers
from hey_reachy.pipeline.toolbox.mcp_servers import McpConnection, McpServer, read_servers
from hey_reachy.pipeline.toolbox.page import add_gate_routes, add_profile_routes, add_tool_routes
from hey_reachy.pipeline.toolbox.persona import Personas
from hey_reachy.pipeline.toolbox.pollen_deps import RobotParts
from hey_reachy.pipeline.toolbox.settings import McpSettings, ToolSettings
from hey_reachy.pipeline.toolbox.spaces import Spaces
from hey_reachy.pipeline.toolbox.stored_plans import Preparer
from hey_reachy.pipeline.toolbox.toolbox import Toolbox
from hey_reachy.wiring.app import App, Feature, Part, built_in_traits
from hey_reachy.wiring.openings import the_feelings

log = logging.getLogger(__name__)


@Part
def _the_mcp_servers(app: App) -> list[McpServer]:
    configs = read_servers(app.assets, app.settings(McpSettings)).items()
    return [app.keep(McpServer(name, _filled_in(config, app))) for name, config in configs]


def _filled_in(config: dict[str, Any], app: App) -> dict[str, Any]:
    """A `${NAME}` may be a setting from the page, and the server starts again when that changes."""
    text = json.dumps(config)
    for kind in app.whole.settings.by_kind:
        for name in map(str.upper, kind.model_fields):
            if f"${{{name}}}" in text:
                app.note_need(kind)
            if name not in os.environ and (value := app.whole.settings.chosen.get(name)):
                text = text.replace(f"${{{name}}}", json.dumps(value)[1:-1])
    return dict(json.loads(text))


@Part
def _the_spaces(app: App) -> Spaces:
    return app.keep(Spaces(app.data_folder))


@Part
def the_tool_files(app: App) -> tuple[list[Extension], list[Extension]]:
    """The tools in our own folders, and those in the one that Pollen's setting names."""
    body, robot, camera = the_body(app), the_robot(app), the_camera(app)
    lent = RobotParts(body, robot, camera, the_face_tracker(app), app.data_folder)
    ours = dict.fromkeys((folder / "tools").resolve() for folder in app.assets.homes)
    drop_ins = [tool for folder in ours for tool in load_drop_ins(folder, lent)]
    other = app.settings(ToolSettings).reachy_mini_external_tools_directory
    return drop_ins, load_drop_ins(other, lent) if other and other.resolve() not in ours else []


@Part
def the_toolbox(app: App) -> Toolbox:
    features, (drop_ins, external) = app.whole.features, the_tool_files(app)
    groups = [build(app) for feature in features for build in feature.skills.values()]
    for server in (servers := _the_mcp_servers(app)):
        server.wait()
    return Toolbox(
        settings=app.settings(ToolSettings),
        groups=[each for each in groups if each.is_set_up()],
        all_ours=built_in_traits(features),
        drop_ins=drop_ins,
        external=external,
        servers=servers,
        spaces=_the_spaces(app),
        dry_run=app.mode.dry_run,
    )


@Part
def the_personas(app: App) -> Personas:
    toolbox, emotions = the_toolbox(app), the_feelings(app).names
    personas = Personas(the_profile_choice(app), ToolAccess(app.data_folder), toolbox, emotions)
    persona = personas.current()
    if off := [tool.name for tool in toolbox.drop_ins if not persona.name_for(tool.name)]:
        log.info("Tools: the profile %s does not list %s.", persona.profile.name, ", ".join(off))
    return personas


@Part
def the_preparer(app: App) -> Preparer:
    """It asks for the tools late, as some of them are built with it."""
    return Preparer(lambda: the_personas(app).current(), the_gate_choices(app))


@Part
def the_gate_choices(app: App) -> Choices:
    return Choices(app.data_folder, dry_run=app.mode.dry_run)


@Part
def the_gate_answers(app: App) -> Answers:
    return app.keep(Answers(the_queue(app), the_pushes(app)))


def _add_routes(app: App, api: APIRouter) -> None:
    personas, voices = the_personas(app), partial(installed_voices, app.assets)
    has_realtime = bool(app.settings(RealtimeSettings).hf_realtime_connection_mode)
    add_profile_routes(api, personas, voices, has_realtime=has_realtime)
    add_tool_routes(api, personas)
    add_gate_routes(api, the_gate_answers(app), the_gate_choices(app), personas.toolbox)


def mcp(app: App) -> Verdict:
    servers = read_servers(app.assets, app.settings(McpSettings)).items()
    connections = [McpConnection(name, partial(_filled_in, each, app)) for name, each in servers]
    connections += [space.connection() for space in Spaces(app.data_folder).all()]
    found, is_whole = [], True
    for connection in connections:
        try:
            with closing(connection):
                found.append(f"{connection.name} has {len(connection.tools())} tools.")
        except Unavailable as error:
            found.append(str(error))
            is_whole = False
    return ("ok" if is_whole else "fail", " ".join(found)) if found else SWITCHED_OFF


TOOL_SERVERS = Feature(parts=[_the_mcp_servers], checks=[mcp])
"""It starts early, as each server may take seconds to answer."""
TOOLBOX = Feature(parts=[the_personas], routes=[_add_routes])
