"""Loads the emotion moves once."""

from functools import partial

from fastapi import APIRouter

from hey_reachy.abilities.emotions import library
from hey_reachy.abilities.emotions.picker import EmotionPicker
from hey_reachy.abilities.emotions.settings import EmotionSettings
from hey_reachy.abilities.emotions.skills import EmotionSkills, PlayedFeelings
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.installation import command
from hey_reachy.core.running import Verdict
from hey_reachy.core.serving import Name
from hey_reachy.devices.body.feature import the_body
from hey_reachy.devices.voice.feature import the_voice
from hey_reachy.launcher.setup import Setup
from hey_reachy.pipeline.models.feature import the_encoder
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.queue.request import Request, Task
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.wiring.openings import the_feelings


@Part
def the_emotions(app: App) -> library.Emotions:
    folder = None
    with carrying_on():
        folder = library.fetch_emotions(app.assets, app.settings(EmotionSettings), again=False)
    return library.load_emotions(folder)


@Part
def the_emotion_picker(app: App) -> EmotionPicker:
    return EmotionPicker(list(the_emotions(app)), the_encoder(app))


def _skills(app: App) -> EmotionSkills:
    return EmotionSkills(the_body(app), the_voice(app), the_emotions(app), the_emotion_picker(app))


def _feelings(app: App) -> PlayedFeelings:
    return PlayedFeelings(partial(the_body, app), the_emotions(app), the_emotion_picker(app))


def _add_routes(app: App, api: APIRouter) -> None:
    @api.get("/emotions")
    def listed() -> dict[str, str]:
        """With the words that find each."""
        return {each: the_emotion_picker(app).words_for(each) for each in the_emotions(app)}

    @api.post("/emotions")
    def play(name: Name) -> None:
        the_queue(app).submit(Request("text", name, Task.of_call("play_emotion", name=name)))


def emotions(app: App) -> Verdict:
    folder = library.emotions_folder(app.assets, app.settings(EmotionSettings))
    found = library.load_emotions(folder)
    if any(emotion.move.eased for emotion in found.values()):
        return "warn", f"Only the built-in moves. Run {command('setup')}, or set EMOTIONS_DIR."
    return "ok", f"{len(found)} moves in {folder}."


def _name_downloads(app: App, setup: Setup) -> None:
    fetch = partial(library.fetch_emotions, app.assets, app.settings(EmotionSettings), again=True)
    setup.offer("Emotion library", fetch)


FEATURE = Feature(
    skills={EmotionSkills: _skills},
    routes=[_add_routes],
    fills=[the_feelings.filled_by(_feelings)],
    checks=[emotions],
    downloads=[_name_downloads],
)
