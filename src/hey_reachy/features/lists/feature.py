"""Opens the lists."""

from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import Settings
from hey_reachy.features.home.home import Home
from hey_reachy.features.lists.keeping import ListKeeping
from hey_reachy.features.lists.store import Lists
from hey_reachy.features.lists.twins import Twins
from hey_reachy.features.undo.last_change import LastChange


class ListsFeature:
    lists: Lists
    keeping: ListKeeping

    def __init__(self, mode: Mode, settings: Settings, home: Home, last_change: LastChange) -> None:
        self.lists = Lists(settings.reachy_data_dir, Twins(home), dry_run=mode.dry_run)
        self.keeping = ListKeeping(self.lists, last_change)
