"""What a tool can learn of its wake."""

import threading
from collections.abc import Callable

from strands import ToolContext

WAKE_OVER = "wake_over"
IS_GUEST = "is_guest"
PLANNED_CALL = "planned_call"  # absent where a model wrote the call
SHOW_PICTURE = "show_picture"


def wake_over(context: ToolContext) -> threading.Event:
    """Strands' own signal comes late, by polling, and is cleared while the tool still runs."""
    event: threading.Event = context.invocation_state[WAKE_OVER]
    return event


def is_guest(context: ToolContext) -> bool:
    return bool(context.invocation_state[IS_GUEST])


def way_to_show(context: ToolContext) -> Callable[[bytes], None] | None:
    """Gives a JPEG to the model that wrote the call, if that model sees."""
    state = context.invocation_state
    return None if PLANNED_CALL in state else state.get(SHOW_PICTURE)
