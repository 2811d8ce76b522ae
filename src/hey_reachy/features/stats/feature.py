"""Counts every wake but those of a dry run."""

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import Settings
from hey_reachy.features.stats.counts import Stats


class StatsFeature:
    def __init__(self, life: Lifetime, mode: Mode, settings: Settings) -> None:
        if not mode.dry_run:
            life.on_close((stats := Stats(settings.reachy_data_dir)).save)
            life.subscribe(stats)
