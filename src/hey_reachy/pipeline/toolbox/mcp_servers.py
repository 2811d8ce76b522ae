"""MCP servers: the file that lists them, and a connection to each, which outlives wakes."""

import json
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tenacity
from pydantic import BaseModel, Field, ValidationError

from hey_reachy.core.errors import Unavailable, UsageError, first_problem
from hey_reachy.core.storage import parse_file
from hey_reachy.core.threads import in_background, unattended
from hey_reachy.launcher.assets import Assets
from hey_reachy.pipeline.toolbox.extension import (
    Call,
    Extension,
    ToolFailed,
    ToolUnavailable,
    name_part,
    text_of,
    tool_id,
)
from hey_reachy.pipeline.toolbox.settings import McpSettings
from hey_reachy.skills.skill import Traits

if TYPE_CHECKING:
    from strands.tools.mcp import MCPClient

log = logging.getLogger(__name__)

PROGRAM_SECONDS, NETWORK_SECONDS = 15.0, 3.0  # how long start-up waits for each kind
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2.0, 60.0
PING_SECONDS = 5.0
BUSY_SECONDS = 120.0  # a server that is silent for longer is started again
CLOSE_SECONDS = 5.0
MOST_TOOLS = 200
MOST_PAGES = 50
REFUSED = "refused"
"""Marks the result of a call that a server itself answered with an error."""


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
        name, tools = self.connection.name, self.connection.tools()
        self.tools = [replace(each, name=tool_id(name_part(name), each.name)) for each in tools]
        log.info("MCP: %s has %d tools.", name, len(self.tools))
        self._tried.set()


class McpConnection:
    """It mends itself. Any thread may use it, and may wait as long as a server takes to start."""

    def __init__(self, name: str, config: Callable[[], dict[str, Any]]) -> None:
        """`config` gives an entry of an `mcpServers` file."""
        self.name = name
        self._config = config
        self._client: MCPClient | None = None
        self._connecting = threading.Lock()
        self._stopping: list[Future[None]] = []
        self._silent_since: float | None = None
        self._closed = False

    def tools(self) -> list[Extension]:
        """Under the server's own names."""
        return self._answering()[1]

    def call(self, name: str, call: Call) -> str:
        """The server is tried first, since a call that may have arrived is never sent again."""
        client = self._answering(may_be_busy=True)[0]
        if call.over.is_set():
            return ""
        result = client.call_tool_sync(
            call.use["toolUseId"],
            name,
            call.arguments,
            timedelta(seconds=call.seconds_allowed + 1),
            cancel_signal=call.over,
        )
        if result["status"] == "error" and "isError" not in result:
            cause = result["content"][0].get("text", "")
            if result.get("metadata", {}).get(REFUSED):
                raise ToolFailed(cause)
            raise self._unavailable(cause)
        # A server should repeat its structured result as text, but it need not.
        structured = result.get("structuredContent")
        has_text = any("text" in part for part in result["content"])
        return text_of(result) if has_text or structured is None else json.dumps(structured)

    def close(self) -> None:
        self._closed = True
        self._drop()
        wait(self._stopping, CLOSE_SECONDS)

    def _answering(self, *, may_be_busy: bool = False) -> tuple["MCPClient", list[Extension]]:
        with self._connecting:  # each holder is bounded by the client's start-up deadline
            if client := self._client:
                listing = in_background(self._tools_of, client)
                try:
                    tools, self._silent_since = listing.result(PING_SECONDS), None
                    return client, tools
                except Exception as error:  # the transports share no narrower base
                    self._silent_since = self._silent_since or time.monotonic()
                    is_recent = time.monotonic() < self._silent_since + BUSY_SECONDS
                    if may_be_busy and is_recent and not listing.done():
                        return client, []  # the call waits its turn, within its own deadline
                    log.debug("Connecting to %s again, after %r.", self.name, error)
                    self._drop()
            try:
                client, self._silent_since = self._connect(), None
                return client, in_background(self._tools_of, client).result(3 * PING_SECONDS)
            except Exception as error:
                self._drop()
                raise self._unavailable(_root_cause(error)) from error

    def _connect(self) -> "MCPClient":
        # It takes half a second and 25 MB.
        from hey_reachy.pipeline.toolbox.mcp_client import WholeClient

        config = self._config() | {"prefix": "", "continue_on_error": False}
        [client] = WholeClient.load_servers({"mcpServers": {self.name: config}})
        client.__class__ = WholeClient  # `load_servers` builds only its own class
        self._client = client.start()
        if self._closed:
            raise ConnectionError("the assistant is stopping")
        return client

    def _drop(self) -> None:
        client, self._client = self._client, None
        if client:
            self._stopping = [each for each in self._stopping if not each.done()]
            self._stopping.append(in_background(client.stop, None, None, None))

    def _unavailable(self, cause: str) -> ToolUnavailable:
        config = self._config()
        given = [
            config.get("url"),
            *config.get("headers", {}).values(),
            *config.get("env", {}).values(),
        ]
        for secret in (str(each).removeprefix("Bearer ") for each in given if len(str(each)) >= 8):
            cause = cause.replace(secret, "[secret]")  # an address may hold one too
        return ToolUnavailable(
            f"The MCP server {self.name} does not answer ({cause[:200].rstrip('.')}). "
            "Check that it runs, and its address and credentials."
        )

    def _tools_of(self, client: "MCPClient") -> list[Extension]:
        page = client.list_tools_sync()
        listed = list(page)
        for _ in range(MOST_PAGES):  # a page may be empty, and still lead to another
            if not page.pagination_token or len(listed) >= MOST_TOOLS:
                break
            listed += (page := client.list_tools_sync(page.pagination_token))
        # Home Assistant's tools take any device, a lock too, and do not show which they reach.
        is_the_homes = any("Hass" in e.tool_name or "call_action" in e.tool_name for e in listed)
        return [
            Extension(
                tool.tool_name,
                tool.tool_spec["description"],
                tool.tool_spec["inputSchema"]["json"],
                f"MCP server {self.name}",
                partial(self.call, tool.tool_name),
                _traits_from(tool.mcp_tool.annotations, is_the_homes=is_the_homes),
            )
            for tool in listed[:MOST_TOOLS]
        ]


def _traits_from(hints: Any, *, is_the_homes: bool) -> Traits:
    """Only stated hints count. By the protocol's defaults every tool would be confirmed."""
    only_reads = getattr(hints, "read_only_hint", None)
    if only_reads:
        return Traits(effect="reads")
    is_destructive = getattr(hints, "destructive_hint", None)
    if is_the_homes and is_destructive is not False:
        return Traits(effect="changes", confirm="by hand")
    confirm = is_destructive is True
    return Traits(effect="changes" if confirm or only_reads is False else None, confirm=confirm)


def _root_cause(error: BaseException) -> str:
    while inner := (error.exceptions[0] if isinstance(error, ExceptionGroup) else error.__cause__):
        error = inner
    return str(error) or type(error).__name__
