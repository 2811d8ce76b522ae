"""Opens the facts and the lists."""

from functools import partial

from fastapi import APIRouter

from hey_reachy.abilities.memory.fact_keeping import FactKeeping
from hey_reachy.abilities.memory.fact_skills import FactSkills
from hey_reachy.abilities.memory.facts import Facts
from hey_reachy.abilities.memory.list_skills import ListSkills
from hey_reachy.abilities.memory.lists import Lists, StoredLists, Twins
from hey_reachy.abilities.memory.page import add_fact_routes, add_list_routes
from hey_reachy.abilities.memory.recall import Recall
from hey_reachy.core.storage import Document
from hey_reachy.core.threads import unattended
from hey_reachy.links.home_assistant.feature import the_home
from hey_reachy.pipeline.models.feature import the_encoder
from hey_reachy.pipeline.undo.feature import the_last_change
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.wiring.openings import the_known_facts


@Part
def the_facts(app: App) -> Facts:
    return Facts(app.data_folder, dry_run=app.mode.dry_run)


@Part
def the_recall(app: App) -> Recall:
    recall = Recall(the_facts(app), the_encoder(app))
    if app.mode.is_live:  # their meanings are read before anyone asks
        app.when_ready(partial(unattended, recall.read_all))
    return recall


@Part
def the_lists(app: App) -> Lists:
    document = Document(app.data_folder / "lists.v1.json", StoredLists, dry_run=app.mode.dry_run)
    return Lists(document, Twins(the_home(app)), the_last_change(app))


def _fact_keeping(app: App) -> FactKeeping:
    return FactKeeping(the_facts(app), the_last_change(app))


def _add_routes(app: App, api: APIRouter) -> None:
    add_fact_routes(api, the_facts(app), _fact_keeping(app))
    add_list_routes(api, the_lists(app))


FEATURE = Feature(
    parts=[the_recall],
    skills={
        FactSkills: lambda app: FactSkills(the_recall(app), _fact_keeping(app)),
        ListSkills: lambda app: ListSkills(the_lists(app)),
    },
    routes=[_add_routes],
    fills=[the_known_facts.filled_by(the_recall)],
)
