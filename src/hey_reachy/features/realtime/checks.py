"""What `doctor` checks of the realtime server."""

from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.features.realtime.connecting import open_socket
from hey_reachy.features.realtime.settings import RealtimeSettings


def realtime(settings: RealtimeSettings) -> Verdict:
    if not settings.hf_realtime_connection_mode:
        return SWITCHED_OFF
    open_socket(settings).close()
    return "ok", "The realtime server opens a session."


CHECKS = (realtime,)
