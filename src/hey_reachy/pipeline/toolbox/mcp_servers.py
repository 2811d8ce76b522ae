"""The MCP servers of an `mcpServers` file."""

import logging
import threading
import time
from functools import partial
from pathlib import Path
from typing import Any

import tenacity
from pydantic import BaseModel, Field, ValidationError

from hey_reachy.core.errors import Unavailable, UsageError, first_problem
from hey_reachy.core.storage import parse_file
from hey_reachy.core.threads import unattended
from hey_reachy.launcher.assets import Assets
from hey_reachy.pipeline.toolbox.extension import Extension, name_part, tool_id
from hey_reachy.pipeline.toolbox.mcp_connection import McpConnection
from hey_reachy.pipeline.toolbox.settings import McpSettings

log = logging.getLogger(__name__)

PROGRAM_SECONDS, NETWORK_SECONDS = 15.0, 3.0  # how long start-up waits for each kind
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2.0, 60.0


class _File(BaseModel):
    servers: dict[str, dict[str, Any]] = Field(alias="mcpServers", max_length=50)


def read_servers(assets: Assets, settings: McpSettings) -> dict[str, dict[str, Any]]:
    usual = (home / "mcp.json" for home in assets.homes)
    file = settings.mcp_config or next(filter(Path.is_file, usual), None)
    try:
        servers = parse_file(file, _File).servers if file else {}
    except ValidationError as error:
        raise UsageError(f"{file}: {first_problem(error)}.") from None
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"Cannot read {file}: {error}. It must be JSON, in UTF-8.") from error
    for name, server in servers.items():
        if not (server.get("command") or server.get("url")):
            raise UsageError(f"{file}: the server {name} needs a command or a url.")
        if file and server.get("command"):  # so that "server.py" is not some other folder's
            server.setdefault("cwd", str(file.absolute().parent))
        if server.get("type") == "sse":  # as other programs write it
            server.setdefault("transport", "sse")
    return {name: server for name, server in servers.items() if not server.get("disabled")}


class McpServer:
    """It has no tools until it has answered once. A thread of its own keeps trying until then."""

    def __init__(self, name: str, config: dict[str, Any]) -> None:
        self.tools: list[Extension] = []
        self.connection = McpConnection(name, lambda: config)
        patience = PROGRAM_SECONDS if config.get("command") else NETWORK_SECONDS
        self._awaited_until = time.monotonic() + patience
        self._tried, self._closing = threading.Event(), threading.Event()
        unattended(self._discover)

    def wait(self) -> None:
        if not self._tried.wait(self._awaited_until - time.monotonic()):
            log.warning("MCP: %s is slow. Its tools come when it answers.", self.connection.name)

    def close(self) -> None:
        self._closing.set()
        self.connection.close()

    def _discover(self) -> None:
        def name_the_fault(tries: tenacity.RetryCallState) -> None:
            if tries.outcome and not (self._tried.is_set() or self._closing.is_set()):
                log.warning("%s Its tools come when it answers.", tries.outcome.exception())
            self._tried.set()

        trying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Unavailable),
            wait=tenacity.wait_exponential(FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS),
            sleep=tenacity.sleep_using_event(self._closing),
            before_sleep=name_the_fault,
        )
        trying(self._list_tools)

    def _list_tools(self) -> None:
        if self._closing.is_set():
            return
        name, call = self.connection.name, self.connection.call
        self.tools = [
            Extension(
                tool_id(name_part(name), tool.name),
                tool.description,
                tool.schema,
                f"MCP server {name}",
                partial(call, tool.name),
                tool.traits,
            )
            for tool in self.connection.tools()
        ]
        log.info("MCP: %s has %d tools.", name, len(self.tools))
        self._tried.set()
