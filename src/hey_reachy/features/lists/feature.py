"""Opens the lists."""

from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import Settings
from hey_reachy.features.lists.store import Lists


class ListsFeature:
    lists: Lists

    def __init__(self, mode: Mode, settings: Settings) -> None:
        self.lists = Lists(settings.reachy_data_dir, dry_run=mode.dry_run)
