"""Starts the MCP servers early, as each may take seconds to answer."""

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.features.mcp.servers import McpServer, read_servers
from hey_reachy.features.mcp.settings import McpSettings
from hey_reachy.features.mcp.spaces import Spaces
from hey_reachy.launcher.assets import Assets


class McpFeature:
    servers: list[McpServer]
    spaces: Spaces

    def __init__(self, life: Lifetime, assets: Assets, settings: McpSettings) -> None:
        configs = read_servers(assets, settings).items()
        self.spaces = life.keep(Spaces(settings.reachy_data_dir))
        self.servers = [life.keep(McpServer(name, config)) for name, config in configs]
