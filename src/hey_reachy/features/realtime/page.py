"""Tries the realtime server that the owner has chosen."""

from hey_reachy.core.chosen import Changed
from hey_reachy.features.realtime.checks import realtime
from hey_reachy.features.realtime.settings import RealtimeSettings


def try_settings(changed: Changed, settings: RealtimeSettings) -> None:
    if changed & {"HF_REALTIME_CONNECTION_MODE", "HF_REALTIME_WS_URL"}:
        realtime(settings)
