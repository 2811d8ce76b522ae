"""Which words the broker may see: those that it sent, and the answers to them."""

from collections.abc import Collection

from hey_reachy.core.events import Event, PresenceChanged, ToolFinished, WakeFinished, WakeStarted


class Discretion:
    """It belongs to one subscriber, which shows it every event in order."""

    def __init__(self, private: Collection[str], *, is_trusted: bool) -> None:
        self._is_trusted = is_trusted
        self._wake_is_brokers = False
        self._private = private

    def may_tell(self, event: Event) -> bool:
        """Whether this event's words and pictures may be published."""
        match event:
            case WakeStarted():
                self._wake_is_brokers = event.source == "mqtt"
            case ToolFinished() if event.tool.name in self._private:
                self._wake_is_brokers = False
            case WakeFinished():  # which may be that of a request that never started
                is_private = any(use.name in self._private for use in event.tools)
                return self._is_trusted or (event.source == "mqtt" and not is_private)
            case PresenceChanged():
                return self._is_trusted
        return self._is_trusted or self._wake_is_brokers
