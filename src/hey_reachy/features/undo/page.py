"""The page's route for Undo."""

from fastapi import APIRouter

from hey_reachy.core.errors import UsageError
from hey_reachy.core.serving import Name
from hey_reachy.features.undo.last_change import LastChange


def add_routes(api: APIRouter, last_change: LastChange) -> None:
    @api.post("/undo")
    def undo(ticket: Name) -> None:
        if ticket != last_change.ticket or not last_change.take_back():
            raise UsageError("That can no longer be undone.")
