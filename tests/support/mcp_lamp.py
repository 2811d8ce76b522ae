"""An MCP server for a lamp: over stdio, or over HTTP on the port that it is given."""

import os
import sys
import time
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("lamp")


@server.tool()
def switch_lamp(on: bool = True, slowly: str = "") -> str:
    """Switch the desk lamp on or off. With `slowly`, it makes that file and takes a minute."""
    if slowly:
        Path(slowly).touch()
        time.sleep(60)
    return f"The lamp is {'on' if on else 'off'}, says process {os.getpid()}."


@server.tool(annotations=ToolAnnotations(destructive_hint=True))
def erase_schedule() -> str:
    """Erase the lamp's schedule."""
    return "The schedule is erased."


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
