"""A tool from outside. It runs on a thread of its own, so that it cannot hold up a wake's end."""

import asyncio
import hashlib
import json
import logging
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from strands.tools.tools import PythonAgentTool
from strands.types.tools import AgentTool, ToolResult, ToolResultContent, ToolSpec, ToolUse

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.core.threads import in_background
from hey_reachy.skills.skill import Traits
from hey_reachy.words.locale import reply

log = logging.getLogger(__name__)

MOST_STUCK_CALLS = 3
MOST_NAME_CHARS = 64  # for every model provider
MOST_DESCRIPTION_CHARS = 1000
POLL_SECONDS = 0.05


class ToolUnavailable(Unavailable):
    apology = "Sorry, that tool isn't answering."


class ToolFailed(AssistantError):
    pass


@dataclass
class Call:
    use: ToolUse
    state: dict[str, Any]
    """Strands' invocation state."""
    seconds_allowed: float
    """A tool adds the length of each move that it plays."""
    over: threading.Event = field(default_factory=threading.Event)

    @property
    def arguments(self) -> dict[str, Any]:
        given = self.use["input"]
        return given if isinstance(given, dict) else {}


@dataclass(eq=False)
class Extension:
    name: str
    description: str
    schema: dict[str, Any]
    origin: str
    run: Callable[[Call], str]
    """It may block, and raise anything."""
    traits: Traits = field(default_factory=Traits)
    _unfinished: list[Future[str]] = field(default_factory=list)

    def as_tool(self, seconds: float, *, dry_run: bool) -> AgentTool:
        async def invoke(use: ToolUse, /, **state: Any) -> ToolResult:
            call = Call({**use, "input": self._without_blanks(use["input"])}, state, seconds)
            if missing := set(self.schema.get("required", ())) - set(call.arguments):
                raise ToolFailed(f"{self.name} needs the argument {min(missing)}.")
            skipped = dry_run and self.traits.effect != "reads"  # as declared, and not as guessed
            text = "Not run, as this is a dry run." if skipped else await self._result_of(call)
            content: ToolResultContent = {"text": text or "Done."}
            return {"toolUseId": use["toolUseId"], "status": "success", "content": [content]}

        spec: ToolSpec = {
            "name": self.name,
            "description": self.description.strip()[:MOST_DESCRIPTION_CHARS] or self.name,
            "inputSchema": {"json": {"type": "object", "properties": {}} | self.schema},
        }
        return PythonAgentTool(self.name, spec, invoke)

    def _without_blanks(self, given: Any) -> Any:
        """Models fill optional arguments with "", which a server may take for a value."""
        if not isinstance(given, dict):
            return given
        required = self.schema.get("required", ())
        return {k: v for k, v in given.items() if k in required or v not in ("", None)}

    async def _result_of(self, call: Call) -> str:
        self._unfinished = [each for each in self._unfinished if not each.done()]
        if len(self._unfinished) >= MOST_STUCK_CALLS:
            raise ToolUnavailable(f"The tool {self.name} ({self.origin}) hangs. Mend it.")
        self._unfinished.append(running := in_background(self.run, call))
        clock, outcome = asyncio.get_running_loop().time, asyncio.wrap_future(running)
        began = clock()
        try:
            while not (await asyncio.wait([outcome], timeout=POLL_SECONDS))[0]:
                if clock() > began + call.seconds_allowed:
                    raise ToolUnavailable(
                        f"The tool {self.name} ({self.origin}) took too long. "
                        "Check it, or raise TOOL_TIMEOUT_SECONDS."
                    )
            return outcome.result()
        except Unavailable:
            raise
        except Exception as error:
            cause = str(error) if isinstance(error, AssistantError) else repr(error)
            log.warning("The tool %s (%s) failed: %.300s", self.name, self.origin, cause)
            raise ToolFailed(cause) from error
        finally:
            call.over.set()
            outcome.cancel()


def text_of(result: ToolResult) -> str:
    """Pictures and documents are only named, as the language model may not take them."""
    parts = [
        part["text"] if "text" in part else json.dumps(part["json"], default=str)
        for part in result["content"]
        if "text" in part or "json" in part
    ]
    others = [kind for part in result["content"] for kind in ("image", "document") if kind in part]
    parts = parts or [reply("not_spoken", kind=kind) for kind in others[:1]]
    if result["status"] != "success":
        raise ToolFailed(" ".join(parts))
    return " ".join(parts)


def name_part(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")


def tool_id(alias: str, name: str) -> str:
    whole = f"{alias}__{name_part(name)}"
    if len(whole) <= MOST_NAME_CHARS:
        return whole
    return f"{whole[:27]}{hashlib.sha256(whole.encode()).hexdigest()[:6]}{whole[-31:]}"
