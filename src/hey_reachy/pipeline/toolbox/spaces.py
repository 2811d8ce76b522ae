"""Tool Spaces: Gradio apps on Hugging Face that speak MCP. Only installing asks the hub."""

import re
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel

from hey_reachy.core.addresses import THIS_MACHINE
from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.installation import command
from hey_reachy.core.storage import Document
from hey_reachy.core.threads import in_background
from hey_reachy.launcher import hub
from hey_reachy.pipeline.profiles.access import Defaults, ToolAccess
from hey_reachy.pipeline.profiles.profile import Profile, Shelf
from hey_reachy.pipeline.toolbox.extension import Extension, name_part, tool_id
from hey_reachy.pipeline.toolbox.mcp_servers import McpConnection

SPACES_FILE = "installed_tool_spaces.json"
POLLEN_SPACES = ("weather", "search", "time")
HUB_SECONDS = 10.0
MOST_SPACES = 50


class SpaceTool(BaseModel):
    local_name: str
    client_tool_name: str = ""
    remote_name: str
    description: str = ""
    parameters_schema: dict[str, Any] = {}


class Space(BaseModel):
    slug: str
    alias: str = ""
    mcp_url: str = ""
    private: bool = False
    tools: list[SpaceTool] = []

    def model_post_init(self, _: object) -> None:
        self.alias = self.alias or re.sub(r"^(?=\d)", "space_", name_part(self.slug))

    @property
    def tool_ids(self) -> list[str]:
        return [tool.local_name for tool in self.tools]

    def connection(self) -> McpConnection:
        return McpConnection(self.slug, self._config)

    def _config(self) -> dict[str, Any]:
        url = urlsplit(self.mcp_url)
        host = url.hostname or ""
        is_trusted = host in THIS_MACHINE or (url.scheme == "https" and host.endswith(".hf.space"))
        token = hub.token() if self.private and is_trusted else None
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return {"url": self.mcp_url, "headers": headers}


class InstalledSpaces(BaseModel):
    """Version 1 of Pollen's file has only the names."""

    version: Literal[1, 2] = 2
    spaces: list[Space] = []


class Spaces:
    def __init__(self, folder: Path) -> None:
        self._document = Document(folder / SPACES_FILE, InstalledSpaces)
        self._loaded: list[tuple[Space, McpConnection, list[Extension]]] = []

    def all(self) -> list[Space]:
        return self._document.read().spaces

    def add(self, name: str) -> Space:
        """Installs it, or reads its tools again."""
        space = _look_up(slug_of(name))
        with closing(space.connection()) as connection:
            remote = connection.tools()
        # Gradio puts the Space's name before each tool's.
        prefix = f"{name_part(space.slug.partition('/')[2])}_"
        space.tools = [
            SpaceTool(
                local_name=tool_id(space.alias, name_part(tool.name).removeprefix(prefix)),
                client_tool_name=tool_id(space.alias, tool.name),
                remote_name=tool.name,
                description=tool.description,
                parameters_schema=tool.schema,
            )
            for tool in remote
        ]
        self.keep(space)
        return space

    def keep(self, space: Space) -> None:
        with self._document.editing() as stored:
            others = [each for each in stored.spaces if each.slug != space.slug]
            if twin := next((each for each in others if each.alias == space.alias), None):
                raise UsageError(f"{space.slug} would share its tools' names with {twin.slug}.")
            if len(others) >= MOST_SPACES:
                raise UsageError(f"{MOST_SPACES} Spaces are installed, which is the limit.")
            stored.version, stored.spaces = 2, sorted([*others, space], key=lambda s: s.slug)

    def remove(self, name: str) -> Space:
        slug = slug_of(name)
        with self._document.editing() as stored:
            if not (found := next((each for each in stored.spaces if each.slug == slug), None)):
                raise UsageError(f"{slug} is not installed. Run {command('tool-spaces list')}.")
            stored.spaces.remove(found)
        return found

    def extensions(self) -> list[Extension]:
        """As the file has them now. No connection is made before a tool is called."""
        spaces = self.all()
        if spaces != [space for space, _, _ in self._loaded]:
            stale, self._loaded = self._loaded, [_loaded(space) for space in spaces]
            for _, connection, _ in stale:
                in_background(connection.close)
        return [tool for _, _, tools in self._loaded for tool in tools]

    def close(self) -> None:
        for _, connection, _ in self._loaded:
            connection.close()


def slug_of(name: str) -> str:
    slug = name.strip().removeprefix("https://huggingface.co/spaces/").rstrip("/")
    if slug in POLLEN_SPACES:
        return f"pollen-robotics/reachy-mini-{slug}-tool"
    if not re.fullmatch(r"[^\W_][\w.-]{0,95}/[^\W_][\w.-]{0,95}", slug, re.ASCII):
        raise UsageError(f"A Space is named owner/space, or one of {', '.join(POLLEN_SPACES)}.")
    return slug


def _loaded(space: Space) -> tuple[Space, McpConnection, list[Extension]]:
    connection = space.connection()
    tools = [
        Extension(
            tool.local_name,
            tool.description,
            tool.parameters_schema,
            f"Space {space.slug}",
            partial(connection.call, tool.remote_name),
        )
        for tool in space.tools
    ]
    return space, connection, tools


def _look_up(slug: str) -> Space:
    from huggingface_hub import HfApi
    from huggingface_hub.errors import RepositoryNotFoundError

    try:
        try:
            info = HfApi().space_info(slug, timeout=HUB_SECONDS, token=False)
        except RepositoryNotFoundError:
            if not (token := hub.token()):
                raise
            info = HfApi().space_info(slug, timeout=HUB_SECONDS, token=token)
    except RepositoryNotFoundError as error:
        raise Unavailable(f"{slug} was not found. If it is private, set HF_TOKEN.") from error
    except Exception as error:  # the hub's library passes on those of its transport
        raise Unavailable(f"Cannot ask Hugging Face about {slug}: {error}") from error
    if info.sdk != "gradio" or info.disabled:
        raise Unavailable(f"{slug} is not a running Gradio Space, so it offers no tools.")
    host = info.host or f"https://{info.subdomain}.hf.space"
    url = f"{host.rstrip('/')}/gradio_api/mcp/"
    return Space(slug=slug, mcp_url=url, private=bool(info.private))


def enable_space(space: Space, profile: Profile, access: ToolAccess, ours: Defaults) -> None:
    access.change(profile, ours, add=space.tool_ids)


def disable_space(space: Space, shelf: Shelf, access: ToolAccess, ours: Defaults) -> None:
    for profile in shelf.read_all()[0]:
        if set(space.tool_ids) & set(access.of(profile, Defaults()).permitted):
            access.change(profile, ours, remove=space.tool_ids)
