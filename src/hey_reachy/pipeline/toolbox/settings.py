"""The settings of the owner's tools, and of those that a model is shown."""

from typing import Annotated

from pydantic import Field

from hey_reachy.core.settings import CommaList, File, Folder, Settings


class ToolSettings(Settings):
    autoload_external_tools: bool | None = None
    tool_timeout_seconds: float = Field(30, gt=0, le=3600)
    max_offered_tools: int = Field(20, ge=13)
    reachy_mini_external_tools_directory: Folder | None = None
    extra_tools: Annotated[tuple[str, ...], CommaList] = ()


class McpSettings(Settings):
    mcp_config: File | None = None
