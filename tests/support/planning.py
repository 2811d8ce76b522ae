"""The planner with the built-in skills, and no robot, model or service."""

from dataclasses import replace
from unittest.mock import Mock

from strands.types.tools import AgentTool

from hey_reachy.body.emotions import load_emotions
from hey_reachy.core.events import ToolUse
from hey_reachy.core.settings import Settings
from hey_reachy.lake.choice import open_lake
from hey_reachy.lake.demo import load_demo
from hey_reachy.language.classifier import Classifier
from hey_reachy.language.emotion_picker import EmotionPicker
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.memory.facts import Facts
from hey_reachy.memory.timers import Timers
from hey_reachy.profiles.choice import ProfileChoice
from hey_reachy.skills import toolbox
from hey_reachy.skills.plan import Ask, Call, Lookup
from hey_reachy.skills.skill import Skill, traits_of
from hey_reachy.understanding.planner import Planner
from hey_reachy.understanding.sentences import SentenceMatcher
from hey_reachy.understanding.shortlist import Shortlist
from hey_reachy.understanding.situation import OpenQuestion, Situation, Turn
from hey_reachy.understanding.slots import common_slots
from hey_reachy.understanding.templates import Templates
from hey_reachy.understanding.values import ValueReader


def tools_in(namespace):
    return [each for each in namespace.values() if isinstance(each, AgentTool)]


class Planning:
    def __init__(self, folder, encoder_folder=None, tools=(), own_file=None, moves=None):
        settings = Settings(_env_prefix="UNSET_", reachy_data_dir=folder, reachy_models_dir=folder)
        encoder, unused = SentenceEncoder(encoder_folder), Mock()
        self.settings, self.facts = settings, Facts(folder)
        groups = [
            toolbox.VisionTools(unused),
            toolbox.MotionTools(unused, unused),
            toolbox.EmotionTools(
                unused, unused, {}, EmotionPicker(moves or list(load_emotions(None)), encoder)
            ),
            toolbox.LakeTools(open_lake(settings)),
            toolbox.DanceTools(unused),
            toolbox.StatusTools(*[unused] * 7),
            toolbox.FactTools(self.facts),
            toolbox.TimerTools(Timers(folder)),
            toolbox.ArithmeticTools(),
            toolbox.PersonalityTools(ProfileChoice(settings, None), dry_run=True),
        ]
        added = [Skill(tool, traits_of(tool), "a file") for tool in tools]
        self.skills = {skill.name: skill for skill in (*toolbox.skills_of(*groups), *added)}
        slots = common_slots() | toolbox.slots_of(*groups)
        self.sentences = SentenceMatcher(Templates(self.skills, slots, own_file), slots)
        shortlist = Shortlist(encoder, Classifier("intents", encoder))
        self.planner = Planner(self.sentences, shortlist, ValueReader(encoder, slots))
        self.situation = Situation(self.skills, lambda name: name)

    def with_demo_tables(self):
        load_demo(self.settings.lake_file)
        return self

    def plan(self, *turns, **situation):
        """Of the last of these requests. The calls of those before it are taken to have worked."""
        now = replace(self.situation, **situation)
        for words in turns:
            plan = self.planner.plan(words, now)
            uses = tuple(ToolUse(name, given, True, "") for name, given in calls_in(plan.steps))
            ask = next((step for step in plan.steps if isinstance(step, Ask)), None)
            past = [*now.past, Turn(words, uses, "")]
            now = replace(now, past=past, question=ask and OpenQuestion(words, ask, 0))
        return plan

    def calls(self, *turns):
        return calls_in(self.plan(*turns).steps)


def calls_in(steps):
    calls = (c for step in steps for c in (step.calls if isinstance(step, Lookup) else [step]))
    return [(call.tool, call.arguments) for call in calls if isinstance(call, Call)]
