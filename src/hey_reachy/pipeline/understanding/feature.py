"""Builds the planner, from the sentences and the value types of every skill."""

from functools import partial

from hey_reachy.pipeline.models.feature import the_encoder
from hey_reachy.pipeline.toolbox.feature import the_toolbox
from hey_reachy.pipeline.understanding.added_tools import AddedTools
from hey_reachy.pipeline.understanding.planner import Planner
from hey_reachy.pipeline.understanding.routing import Router
from hey_reachy.pipeline.understanding.sentences import SentenceMatcher
from hey_reachy.pipeline.understanding.settings import UnderstandingSettings
from hey_reachy.pipeline.understanding.templates import Templates, common_slots
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.wiring.openings import the_feelings, the_routines
from hey_reachy.words.reader import Reader


@Part
def the_reader(app: App) -> Reader:
    return Reader()


@Part
def the_planner(app: App) -> Planner:
    settings, toolbox = app.settings(UnderstandingSettings), the_toolbox(app)
    slots = common_slots() | toolbox.slots()
    tables = toolbox.sentence_tables()
    return Planner(
        SentenceMatcher(Templates(tables, toolbox.skills(), slots, settings.reflexes_file), slots),
        AddedTools(the_reader(app), the_encoder(app)),
        always_asks_model=not settings.reflexes,
        routines=the_routines(app),
    )


@Part
def the_router(app: App) -> Router:
    """It asks the newest planner, so that no way in has to start again when a skill changes."""
    prefix, planner = app.settings(UnderstandingSettings).emotion_prefix, partial(the_planner, app)
    return Router(prefix, the_feelings(app), planner)


UNDERSTANDING = Feature(parts=[the_planner, the_router])
