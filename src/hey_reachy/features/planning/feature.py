"""Builds the planner once, from the sentences and the value types of every skill."""

from hey_reachy.features.emotions.library import Emotions
from hey_reachy.features.emotions.picker import EmotionPicker
from hey_reachy.features.planning.routing import Router
from hey_reachy.features.planning.settings import PlanningSettings
from hey_reachy.features.tools.registry import Registry
from hey_reachy.language.reader import Reader
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.skills.toolbox import Toolbox
from hey_reachy.understanding.added_tools import AddedTools
from hey_reachy.understanding.planner import Planner
from hey_reachy.understanding.sentences import SentenceMatcher
from hey_reachy.understanding.slots import common_slots
from hey_reachy.understanding.templates import Templates


class PlanningFeature:
    planner: Planner
    router: Router

    def __init__(
        self,
        settings: PlanningSettings,
        toolbox: Toolbox,
        registry: Registry,
        encoder: SentenceEncoder,
        emotions: Emotions,
        picker: EmotionPicker,
    ) -> None:
        slots = common_slots() | toolbox.slots
        templates = Templates(
            toolbox.sentence_tables, registry.skills(), slots, settings.reflexes_file
        )
        self.planner = Planner(
            sentences := SentenceMatcher(templates, slots),
            AddedTools(Reader(), encoder),
            always_asks_model=not settings.reflexes,
        )
        self.router = Router(
            settings.emotion_prefix,
            tuple(emotions),
            picker.suiting,
            sentences.stop_in,
            sentences.matches,
            self.planner.is_plain,
        )
