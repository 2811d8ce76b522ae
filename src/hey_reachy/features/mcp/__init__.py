"""Tools from MCP servers and Tool Spaces."""
