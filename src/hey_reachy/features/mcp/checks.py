"""What `doctor` checks of MCP servers and Spaces."""

from contextlib import closing
from functools import partial

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.features.mcp.connection import McpConnection
from hey_reachy.features.mcp.servers import read_servers
from hey_reachy.features.mcp.settings import McpSettings
from hey_reachy.features.mcp.spaces import Spaces
from hey_reachy.launcher.assets import Assets


def mcp(assets: Assets, settings: McpSettings) -> Verdict:
    servers = read_servers(assets, settings).items()
    connections = [McpConnection(name, partial(dict, config)) for name, config in servers]
    connections += [space.connection() for space in Spaces(settings.reachy_data_dir).all()]
    found, is_whole = [], True
    for connection in connections:
        try:
            with closing(connection):
                found.append(f"{connection.name} has {len(connection.tools())} tools.")
        except Unavailable as error:
            found.append(str(error))
            is_whole = False
    return ("ok" if is_whole else "fail", " ".join(found)) if found else SWITCHED_OFF


CHECKS = (mcp,)
