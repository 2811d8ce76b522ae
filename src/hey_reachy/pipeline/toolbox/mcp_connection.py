"""One MCP server's connection. It outlives wakes, and is made again when it has broken."""

import json
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from mcp import MCPError
from mcp.types import INVALID_PARAMS, METHOD_NOT_FOUND, ResourceLink
from strands.tools.mcp import MCPClient
from strands.tools.mcp.mcp_types import MCPToolResult
from strands.types.tools import ToolResultContent

from hey_reachy.core.threads import in_background
from hey_reachy.pipeline.toolbox.extension import (
    REFUSED,
    Call,
    ToolFailed,
    ToolUnavailable,
    text_of,
)
from hey_reachy.skills.skill import Traits

if TYPE_CHECKING:
    from strands.tools.mcp import MCPClient

log = logging.getLogger(__name__)

PING_SECONDS = 5.0
BUSY_SECONDS = 120.0  # a server that is silent for longer is started again
CLOSE_SECONDS = 5.0
MOST_TOOLS = 200
MOST_PAGES = 50


@dataclass(frozen=True)
class RemoteTool:
    name: str
    description: str
    schema: dict[str, Any]
    traits: Traits


class McpConnection:
    """Any thread may use it. Every method may block for as long as a server takes to start."""

    def __init__(self, name: str, config: Callable[[], dict[str, Any]]) -> None:
        """`config` gives an entry of an `mcpServers` file."""
        self.name = name
        self._config = config
        self._client: MCPClient | None = None
        self._connecting = threading.Lock()
        self._stopping: list[Future[None]] = []
        self._silent_since: float | None = None
        self._closed = False

    def tools(self) -> list[RemoteTool]:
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
            raise (
                ToolFailed(cause)
                if result.get("metadata", {}).get(REFUSED)
                else self._unavailable(cause)
            )
        # A server should repeat its structured result as text, but it need not.
        structured = result.get("structuredContent")
        has_text = any("text" in part for part in result["content"])
        return text_of(result) if has_text or structured is None else json.dumps(structured)

    def close(self) -> None:
        self._closed = True
        self._drop()
        wait(self._stopping, CLOSE_SECONDS)

    def _answering(self, *, may_be_busy: bool = False) -> tuple["MCPClient", list[RemoteTool]]:
        with self._connecting:  # each holder is bounded by the client's start-up deadline
            if client := self._client:
                listing = in_background(_tools_of, client)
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
                return client, in_background(_tools_of, client).result(3 * PING_SECONDS)
            except Exception as error:
                self._drop()
                raise self._unavailable(_root_cause(error)) from error

    def _connect(self) -> "MCPClient":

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


def _tools_of(client: "MCPClient") -> list[RemoteTool]:
    page = client.list_tools_sync()
    listed = list(page)
    for _ in range(MOST_PAGES):  # a page may be empty, and still lead to another
        if not page.pagination_token or len(listed) >= MOST_TOOLS:
            break
        listed += (page := client.list_tools_sync(page.pagination_token))
    # Home Assistant's tools take any device, a lock too, and do not show which they would reach.
    is_the_homes = any("Hass" in e.tool_name or "call_action" in e.tool_name for e in listed)
    return [
        RemoteTool(
            tool.tool_name,
            tool.tool_spec["description"],
            tool.tool_spec["inputSchema"]["json"],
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


class WholeClient(MCPClient):
    def map_mcp_content_to_tool_result_content(self, content: Any) -> ToolResultContent | None:
        if isinstance(content, ResourceLink):
            return {"text": f"{content.description or content.name}: {content.uri}"}
        return super().map_mcp_content_to_tool_result_content(content)

    def _handle_tool_execution_error(self, tool_use_id: str, exception: Exception) -> MCPToolResult:
        result = super()._handle_tool_execution_error(tool_use_id, exception)
        if isinstance(exception, MCPError) and exception.error.code in (
            INVALID_PARAMS,
            METHOD_NOT_FOUND,
        ):
            result["metadata"] = {REFUSED: True}
        return result
