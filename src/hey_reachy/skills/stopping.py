"""What a tool can learn of its wake."""

import threading
from collections.abc import Callable

from strands import ToolContext

WAKE_OVER = "wake_over"
IS_GUEST = "is_guest"
IS_FROM_A_PLAN = "is_from_a_plan"
SHOW_PICTURE = "show_picture"


def wake_over(context: ToolContext) -> threading.Event:
    """Strands' own signal comes late, by polling, and is cleared while the tool still runs."""
    event: threading.Event = context.invocation_state[WAKE_OVER]
    return event


def is_guest(context: ToolContext) -> bool:
    return bool(context.invocation_state[IS_GUEST])


def is_from_a_plan(context: ToolContext) -> bool:
    """False where a model wrote the call."""
    return bool(context.invocation_state.get(IS_FROM_A_PLAN))


def way_to_show(context: ToolContext) -> Callable[[bytes], None] | None:
    """Gives a JPEG to the model that wrote the call, if that model sees."""
    return None if is_from_a_plan(context) else context.invocation_state.get(SHOW_PICTURE)
