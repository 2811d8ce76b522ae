"""The settings of MCP servers."""

from hey_reachy.core.settings import File, Settings


class McpSettings(Settings):
    mcp_config: File | None = None
