"""Strands' MCP client, mended where it loses what a server has said."""

from typing import Any

from mcp import MCPError
from mcp.types import INVALID_PARAMS, METHOD_NOT_FOUND, ResourceLink
from strands.tools.mcp import MCPClient
from strands.tools.mcp.mcp_types import MCPToolResult
from strands.types.tools import ToolResultContent

from hey_reachy.pipeline.toolbox.mcp_servers import REFUSED


class WholeClient(MCPClient):
    def map_mcp_content_to_tool_result_content(self, content: Any) -> ToolResultContent | None:
        if isinstance(content, ResourceLink):
            return {"text": f"{content.description or content.name}: {content.uri}"}
        return super().map_mcp_content_to_tool_result_content(content)

    def _handle_tool_execution_error(self, tool_use_id: str, exception: Exception) -> MCPToolResult:
        result = super()._handle_tool_execution_error(tool_use_id, exception)
        refusals = (INVALID_PARAMS, METHOD_NOT_FOUND)
        if isinstance(exception, MCPError) and exception.error.code in refusals:
            result["metadata"] = {REFUSED: True}
        return result
