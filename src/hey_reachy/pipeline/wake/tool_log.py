"""A hook that records what each tool did, and cuts its result to what the model can read."""

import json
import logging
import re
import time
from collections.abc import Callable
from typing import Any, cast

from strands.hooks import AfterToolCallEvent, BeforeToolsEvent

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.core.events import ToolUse
from hey_reachy.skills.result import TYPED, Result
from hey_reachy.words.prompt import fitted

log = logging.getLogger(__name__)

MAX_RESULT_CHARS = 6000


class ToolLog:
    def __init__(
        self, on_use: Callable[[ToolUse], object], without_secrets: Callable[[str], str]
    ) -> None:
        self.without_secrets = without_secrets
        self._on_use = on_use
        self.uses: list[ToolUse] = []
        self.first_action_at: float | None = None
        self._typed: list[tuple[ToolUse, Result]] = []
        self._running = False
        self._lost_abilities: dict[str, str] = {}
        self._latest_mistake: str | None = None

    @property
    def done(self) -> list[ToolUse]:
        return [use for use in self.uses if use.ok]

    def has_done(self, name: str) -> bool:
        return any(use.name == name for use in self.done)

    def typed_result(self, use: ToolUse) -> Result | None:
        """Only a built-in skill has one."""
        return next((typed for each, typed in self._typed if each is use), None)

    def apology(self) -> str | None:
        """What to say about a failure that no later call made good, if there is one."""
        lost = dict.fromkeys(self._lost_abilities.values())
        return " ".join(lost) or self._latest_mistake

    def begin(self, name: str, arguments: dict[str, Any]) -> None:
        """For a call that no hook has refused."""
        self.first_action_at = self.first_action_at or time.monotonic()
        self._running = True
        self.uses.append(ToolUse(name, arguments, False, "It did not finish."))

    def after_tool(self, event: AfterToolCallEvent) -> None:
        if not self._running:
            return
        self._running = False
        name, error = event.tool_use["name"], event.exception
        content = event.result["content"]
        parts = (part.get("text") or json.dumps(part.get("json")) for part in content)
        text = str(error) if isinstance(error, AssistantError) else " ".join(parts)
        typed = cast(dict[str, Result], event.result).pop(TYPED, None)
        text = self.without_secrets(fitted(text, MAX_RESULT_CHARS))
        event.result = {**event.result, "content": [{"text": text}]}
        ok = event.result["status"] == "success"
        facts = _facts_of(typed, self.without_secrets)
        self.uses[-1] = ToolUse(name, self.uses[-1].input, ok, text, *facts)
        self._typed += [(self.uses[-1], typed)] if typed else []
        self._on_use(self.uses[-1])
        if ok:
            self._lost_abilities.pop(name, None)
            self._latest_mistake = None
        elif isinstance(error, Unavailable):
            log.warning("%s", error)
            self._lost_abilities[name] = error.apology
        else:
            log.debug("The tool %s failed: %s", name, text, exc_info=error)
            self._latest_mistake = getattr(error, "apology", AssistantError.apology)


def _facts_of(
    typed: Result | None, without_secrets: Callable[[str], str]
) -> tuple[str, dict[str, Any]]:
    """Its kind and its data, for an event. Large values are left out, as events may pile up."""
    data = {}
    for name, value in typed.model_dump(mode="json").items() if typed else ():
        if isinstance(value, str):
            data[name] = without_secrets(value)[:MAX_RESULT_CHARS]
        elif len(text := json.dumps(value)) <= MAX_RESULT_CHARS and without_secrets(text) == text:
            data[name] = value
    return typed.kind if typed else "", data


def make_names_legal(event: BeforeToolsEvent) -> None:
    """Strands refuses a name like "make coffee!" unseen by hooks. An unknown one, they see."""
    for block in event.message["content"]:
        if call := block.get("toolUse"):
            call["name"] = re.sub(r"[^\w-]|^$", "_", call["name"][:64], flags=re.ASCII)
