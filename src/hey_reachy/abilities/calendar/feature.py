"""Joins the calendars that are set up, for the voice and the page."""

from datetime import datetime

from fastapi import APIRouter

from hey_reachy.abilities.calendar.caldav import CalDav
from hey_reachy.abilities.calendar.calendars import FileCalendar, LinkedCalendar
from hey_reachy.abilities.calendar.diary import Diary
from hey_reachy.abilities.calendar.settings import CalendarSettings, links_in
from hey_reachy.abilities.calendar.skills import CalendarSkills
from hey_reachy.core.errors import WrongField
from hey_reachy.core.serving import Name
from hey_reachy.links.home_assistant.feature import the_home
from hey_reachy.pipeline.undo.feature import the_last_change
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.words.moments import Unclear
from hey_reachy.words.periods import DAY

SHOWN, MOST_SHOWN = 31 * DAY, 50


def _sources(app: App) -> tuple[CalDav | None, list[LinkedCalendar]]:
    own = app.settings(CalendarSettings)
    password = own.caldav_password.get_secret_value() if own.caldav_password else ""
    account = CalDav(str(own.caldav_url), (own.caldav_user, password), app.mode.dry_run)
    links = list(map(LinkedCalendar, links_in(own.calendar_links)))
    return account if own.caldav_url else None, links


@Part
def _the_skills(app: App) -> CalendarSkills:
    own = FileCalendar(app.data_folder / "calendar.ics", app.mode.dry_run)
    return CalendarSkills(Diary(own, *_sources(app), the_home(app), the_last_change(app)))


def _add_routes(app: App, api: APIRouter) -> None:
    @api.get("/calendar")
    def coming() -> dict[str, object]:
        events, is_whole = _the_skills(app).diary.between(now := datetime.now(), now + SHOWN)
        rows = [{"id": e.id, "title": e.title, "when": e.when()} for e in events[:MOST_SHOWN]]
        return {"events": rows, "is_whole": is_whole}

    @api.post("/calendar")
    def add(title: Name, when: Name) -> None:
        try:
            _the_skills(app).add(title, when)
        except Unclear as question:
            raise WrongField("when", str(question)) from None

    @api.delete("/calendar")
    def delete(id: Name) -> None:
        diary = _the_skills(app).diary
        diary.remove(diary.with_ids([id]), with_their_repeats=False)


def _try_settings(app: App, changed: frozenset[str]) -> None:
    account, links = _sources(app)
    if account and any(each.startswith("CALDAV") for each in changed):
        account.calendars()
    for each in links if "CALENDAR_LINKS" in changed else ():
        each.between(now := datetime.now(), now + DAY)


FEATURE = Feature(
    skills={CalendarSkills: _the_skills}, routes=[_add_routes], trials=[_try_settings]
)
