"""Keeps the one record of the last change."""

from fastapi import APIRouter

from hey_reachy.core.errors import UsageError
from hey_reachy.core.serving import Name
from hey_reachy.pipeline.undo.last_change import LastChange, UndoSkills
from hey_reachy.wiring.app import App, Feature, Part


@Part
def the_last_change(app: App) -> LastChange:
    return LastChange()


def _add_routes(app: App, api: APIRouter) -> None:
    @api.post("/undo")
    def undo(ticket: Name) -> None:
        if ticket != the_last_change(app).ticket or not the_last_change(app).take_back():
            raise UsageError("That can no longer be undone.")


UNDO = Feature(
    skills={UndoSkills: lambda app: UndoSkills(the_last_change(app))}, routes=[_add_routes]
)
