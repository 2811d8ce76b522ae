"""What the agent is asked to do, and what came of it."""

from dataclasses import dataclass

from hey_reachy.brain.backends import Backend
from hey_reachy.core.events import Outcome, ToolUse
from hey_reachy.skills.plan import Steps


@dataclass(frozen=True)
class Task:
    prompt: str
    """What a model is given."""
    words: str = ""
    """Someone's own words, for code to read. Empty where the task is data, such as JSON."""
    steps: Steps = ()
    """A plan that the trigger has made. It runs through the agent, with no model call."""
    only: str = ""
    """The task is done by exactly one call of this tool, which `steps` holds."""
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
class WakeResult:
    outcome: Outcome
    reply: str = ""
    tools: tuple[ToolUse, ...] = ()
    usage: Usage = Usage()
    first_action_at: float | None = None
    """The monotonic time at which the first tool started."""
    backend: Backend | None = None
    """The one that was asked, unless no agent was built."""
