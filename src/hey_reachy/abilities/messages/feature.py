"""Keeps the messages, for the voice and the page."""

from fastapi import APIRouter

from hey_reachy.abilities.messages.skills import Message, MessageSkills, Stored
from hey_reachy.core.serving import Name
from hey_reachy.core.settings import Settings
from hey_reachy.core.storage import Document
from hey_reachy.links.home_assistant.feature import the_home
from hey_reachy.pipeline.undo.feature import the_last_change
from hey_reachy.wiring.app import App, Feature, Part


@Part
def _the_skills(app: App) -> MessageSkills:
    document = Document(app.data_folder / "messages.v1.json", Stored, dry_run=app.mode.dry_run)
    robot_name = app.settings(Settings).robot_name
    return MessageSkills(document, the_last_change(app), the_home(app), robot_name)


def _add_routes(app: App, api: APIRouter) -> None:
    @api.get("/messages")
    def waiting() -> list[Message]:
        return [each for each in _the_skills(app).kept() if not each.told_at]

    @api.post("/messages")
    def leave(to: Name, text: Name) -> None:
        _the_skills(app).leave_message(text, to)

    @api.delete("/messages")
    def delete(id: Name) -> str:
        return _the_skills(app).change([each for each in waiting() if each.id == id], [])


FEATURE = Feature(skills={MessageSkills: _the_skills}, routes=[_add_routes])
