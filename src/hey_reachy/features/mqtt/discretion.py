"""Which words the broker may see: those that it sent, and the answers to them."""

from hey_reachy.core.events import Event, PresenceChanged, WakeFinished, WakeStarted


class Discretion:
    """It belongs to one subscriber, which shows it every event in order."""

    def __init__(self, *, is_trusted: bool) -> None:
        self._is_trusted = is_trusted
        self._wake_is_brokers = False

    def may_tell(self, event: Event) -> bool:
        """Whether this event's words and pictures may be published."""
        match event:
            case WakeStarted():
                self._wake_is_brokers = event.source == "mqtt"
            case WakeFinished():  # which may be that of a request that never started
                return self._is_trusted or event.source == "mqtt"
            case PresenceChanged():
                return self._is_trusted
        return self._is_trusted or self._wake_is_brokers
