"""What the agent is asked to do, and what came of it."""

from dataclasses import dataclass, field
from typing import Any

from hey_reachy.brain.backends import Backend
from hey_reachy.events import Outcome, ToolUse


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)


Act = ToolCall | str
"""A call to run, or words to say."""


@dataclass(frozen=True)
class Task:
    prompt: str
    words: str = ""
    """Someone's own words, for code to read. Empty where the task is data, such as JSON."""
    calls: tuple[Act, ...] = ()
    """Tools and words that code has chosen. They run through the agent, with no model call."""
    one_emotion: bool = False
    """The task is done by exactly one emotion move, which suits `words`."""
    is_unasked: bool = False
    """Such as a greeting. It is not remembered, and does without a tool that is switched off."""
    is_guest: bool = False
    """It comes from a broker that is not trusted, so it is told no facts and no private turns."""
    profile: str | None = None
    """In place of the active one, for this task alone."""


@dataclass(frozen=True)
class Usage:
    model_calls: int = 0
    cycles: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    model_ms: int = 0


@dataclass(frozen=True)
class Thought:
    outcome: Outcome
    reply: str = ""
    tools: tuple[ToolUse, ...] = ()
    usage: Usage = Usage()
    first_action_at: float | None = None
    """The monotonic time at which the first tool started."""
    backend: Backend | None = None
    """The one that was asked, unless no agent was built."""
