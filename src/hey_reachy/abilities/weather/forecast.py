"""A forecast, whoever made it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import BaseModel


class Spell(BaseModel):
    """Its times are those on the clocks of its place."""

    start: datetime
    end: datetime
    sky: str | None
    """One of Home Assistant's conditions, such as "partlycloudy"."""
    low: float
    high: float
    rain_percent: float | None = None
    wind: float | None = None
    humidity: float | None = None


@dataclass(frozen=True)
class Forecast:
    town: str
    """Empty for the home."""
    latitude: float
    longitude: float
    zone: ZoneInfo
    is_in_fahrenheit: bool
    wind_unit: str
    present: Spell
    series: Sequence[Sequence[Spell]]
    """Such as its hours and its days. The finest is first."""
    fetched_at: float = field(default_factory=lambda: time.time())

    @property
    def now(self) -> datetime:
        return datetime.now(self.zone).replace(tzinfo=None)

    def between(self, start: datetime, end: datetime) -> list[Spell]:
        """From the finest series that reaches the end, or else from the one that goes furthest."""
        parts = ([e for e in each if e.end > start and e.start < end] for each in self.series)
        return max(filter(None, parts), key=lambda each: min(each[-1].end, end), default=[])
