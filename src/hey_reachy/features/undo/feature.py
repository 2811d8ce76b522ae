"""Offers the one record of the last change."""

from hey_reachy.features.undo.last_change import LastChange


class UndoFeature:
    last_change: LastChange

    def __init__(self) -> None:
        self.last_change = LastChange()
