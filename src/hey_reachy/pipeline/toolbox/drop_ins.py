"""The user's own tools: Python files with Strands `@tool` functions, or Pollen's `Tool` classes."""

import asyncio
import importlib.util
import inspect
import logging
import re
import sys
import traceback
from collections.abc import Callable, Coroutine
from concurrent.futures import wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from strands.types.tools import AgentTool

from hey_reachy.core.threads import DaemonThreads, in_background
from hey_reachy.pipeline.toolbox import pollen_api
from hey_reachy.pipeline.toolbox.extension import Call, Extension, text_of
from hey_reachy.pipeline.toolbox.pollen_deps import RobotParts, run_pollen_tool
from hey_reachy.skills.skill import traits_of

log = logging.getLogger(__name__)

LOAD_SECONDS = 20.0


def load_drop_ins(folder: Path, parts: RobotParts) -> list[Extension]:
    """A file that cannot be loaded is named and left out."""
    tools: list[Extension] = []
    for file in sorted(folder.glob("[!_.]*.py")):
        try:
            found = in_background(_load, file, parts).result(LOAD_SECONDS)
        except Exception as error:  # the user's code may raise anything
            log.warning("Tools: skipped %s%s: %s.", file, _line_of(error, file), _cause(error))
            continue
        names = ", ".join(tool.name for tool in found) or "no tool"
        log.info("Tools: found %s in %s.", names, file)
        tools += found
    return tools


def _load(file: Path, parts: RobotParts) -> list[Extension]:
    # Any project may have a tools folder, and its scripts must not run for being there.
    if not re.search(f"strands|{pollen_api.PACKAGE}".encode(), file.read_bytes()):
        raise ValueError("it does not import `tool` from strands")
    pollen_api.install()
    if str(file.parent) not in sys.path:  # for a helper module beside it
        sys.path.append(str(file.parent))
    spec = importlib.util.spec_from_file_location(f"reachy_tool_{file.stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    tools = []
    for value in {id(value): value for value in vars(module).values()}.values():
        if isinstance(value, AgentTool):
            tools.append(from_strands(value, file))
        elif _is_pollen_tool(value) and value.__module__ == spec.name:
            tools.append(_from_pollen(value(), file, parts))
    if wrong := [t.name for t in tools if not re.fullmatch(r"[\w-]{1,64}", t.name, re.ASCII)]:
        raise ValueError(f"{wrong[0]!r} is not up to 64 letters, digits and underscores")
    return tools


def _is_pollen_tool(value: object) -> bool:
    return inspect.isclass(value) and issubclass(value, pollen_api.Tool) and hasattr(value, "name")


def from_strands(tool: AgentTool, file: Path) -> Extension:
    async def call_it(call: Call) -> str:
        last = [event async for event in tool.stream(call.use, call.state)][-1]
        return text_of(getattr(last, "tool_result", last))

    about, schema = tool.tool_spec["description"], tool.tool_spec["inputSchema"]["json"]
    run = partial(_on_own_loop, call_it)
    return Extension(tool.tool_name, about, schema, file.name, run, traits_of(tool))


def _from_pollen(tool: pollen_api.Tool, file: Path, parts: RobotParts) -> Extension:
    return Extension(
        tool.name,
        str(tool.description),
        dict(tool.parameters_schema),
        file.name,
        partial(_on_own_loop, partial(run_pollen_tool, tool, parts)),
        replace(traits_of(tool), is_silent=not tool.needs_response),
    )


def _on_own_loop(work: Callable[[Call], Coroutine[Any, Any, str]], call: Call) -> str:
    """An async tool that blocks would otherwise stop the wake's own loop."""

    async def watched() -> str:
        asyncio.get_running_loop().set_default_executor(threads)
        task = asyncio.ensure_future(work(call))
        while not (task.done() or call.over.is_set()):
            await asyncio.wait([task], timeout=0.05)
        return task.result() if task.done() else ""

    threads = DaemonThreads()
    result = asyncio.run(watched())
    if call.over.is_set():
        wait(threads.started)  # nobody waits for this, but a call that hangs counts as stuck
    return result


def _line_of(error: Exception, file: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    return f", line {lines[-1]}" if lines else ""


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError) and not error.args:
        return f"it took over {LOAD_SECONDS:.0f} s to load"
    return f"{type(error).__name__}: {error}"
