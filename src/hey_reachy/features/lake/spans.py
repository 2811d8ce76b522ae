"""The span of time that a period in words names."""

from datetime import datetime

from hey_reachy.core.errors import require_short
from hey_reachy.features.lake.database import LakeError
from hey_reachy.language.periods import find_period


def span_of(period: str) -> tuple[datetime, datetime] | None:
    if period.strip().lower() in ("", "all", "all time", "now"):
        return None
    require_short(200, period=period)
    try:
        found = find_period(period)
    except ValueError as error:
        raise LakeError(f"The period {period[:60]!r} cannot be used: {error}.") from error
    if found is None:
        raise LakeError(
            f"The period {period[:60]!r} is unknown. Try: today, last "
            "night, past 2 hours, 2026-03-01."
        )
    return found.start, found.end
