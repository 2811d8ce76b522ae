"""The planner with the built-in skills, and no robot, model or service."""

import inspect
import os
from dataclasses import replace
from threading import Event
from unittest.mock import Mock, patch

from strands.types.tools import AgentTool

from hey_reachy.core.events import ToolUse
from hey_reachy.features import FEATURES
from hey_reachy.features.emotions.library import load_emotions
from hey_reachy.features.emotions.picker import EmotionPicker
from hey_reachy.features.facts.recall import Recall
from hey_reachy.features.facts.store import Facts
from hey_reachy.features.folders import classes_in, load_settings
from hey_reachy.features.home.home import Home
from hey_reachy.features.home.settings import HomeSettings
from hey_reachy.features.lake.choice import open_lake
from hey_reachy.features.lake.demo import load_demo
from hey_reachy.features.lake.queries import Lake
from hey_reachy.features.lake.settings import LakeSettings
from hey_reachy.features.lists.store import Lists
from hey_reachy.features.lists.twins import Twins
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.profiles.settings import ProfileSettings
from hey_reachy.features.timers.ringing import Ringing
from hey_reachy.features.timers.store import Timers
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.features.voice.volume import Volume
from hey_reachy.language.classifier import Classifier
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.skills.plan import Ask, Call, Lookup
from hey_reachy.skills.result import TYPED
from hey_reachy.skills.skill import Skill, traits_of
from hey_reachy.skills.stopping import IS_FROM_A_PLAN, IS_GUEST, WAKE_OVER
from hey_reachy.skills.toolbox import Toolbox
from hey_reachy.understanding.planner import Planner
from hey_reachy.understanding.sentences import SentenceMatcher
from hey_reachy.understanding.shortlist import Shortlist
from hey_reachy.understanding.situation import OpenQuestion, Situation, Turn
from hey_reachy.understanding.slots import common_slots
from hey_reachy.understanding.templates import Templates
from hey_reachy.understanding.values import ValueReader


def tools_in(namespace):
    return [each for each in namespace.values() if isinstance(each, AgentTool)]


def default_settings(**given):
    """With none of the developer's own."""
    with patch.dict(os.environ, clear=True):
        return load_settings(**given)


class Said:
    """Calls the methods of a group of skills, and gives what the robot would say."""

    def __init__(self, group):
        self._group = group

    def __getattr__(self, name):
        return lambda *given, **named: getattr(self._group, name)(*given, **named)[TYPED].spoken


class Planning:
    def __init__(self, folder, encoder_folder=None, tools=(), own_file=None, moves=None, home=None):
        self.settings = default_settings(reachy_data_dir=folder, reachy_models_dir=folder)
        encoder, self.facts, toolbox = SentenceEncoder(encoder_folder), Facts(folder), Toolbox()
        self.folder, self.timers = folder, Timers(folder)
        real = {
            SentenceEncoder: encoder,
            Recall: Recall(self.facts, encoder),
            Timers: self.timers,
            Home: (home := home or Home(self.settings[HomeSettings])),
            Lists: Lists(folder, Twins(home)),
            Ringing: Ringing(),
            Volume: Volume(),
            LastChange: LastChange(),
            Lake: open_lake(self.settings[LakeSettings], home),
            EmotionPicker: EmotionPicker(moves or list(load_emotions(None)), encoder),
            ProfileChoice: ProfileChoice(self.settings[ProfileSettings]),
        }
        self.ringing = real[Ringing]
        for feature in FEATURES:
            for group in classes_in("skills", [feature]):
                needs = inspect.signature(group).parameters.values()
                toolbox.add(feature, group(*(real.get(need.annotation, Mock()) for need in needs)))
        added = [Skill(tool, traits_of(tool), "a file") for tool in tools]
        kept = [s for s in toolbox.all_skills() if not any(s.gives_way_to(e.name) for e in added)]
        self.skills = {skill.name: skill for skill in (*kept, *added)}
        slots = common_slots() | toolbox.slots
        templates = Templates(toolbox.sentence_tables, self.skills, slots, own_file)
        self.sentences = SentenceMatcher(templates, slots)
        shortlist = Shortlist(encoder, Classifier("intents", encoder))
        self.planner = Planner(self.sentences, shortlist, ValueReader(encoder))
        self.situation = Situation(self.skills, lambda name: name)

    def with_demo_tables(self):
        load_demo(self.settings[LakeSettings])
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

    def reply(self, *turns):
        """What is said to the last of these. Each is carried out, as far as needs no model."""
        now = self.situation
        for words in turns:
            said, ask, self.uses = [], None, []
            for step in self.planner.plan(words, now).steps:
                if isinstance(step, Call):
                    result = self._result_of(step)
                    self.uses += [ToolUse(step.tool, step.arguments, True, "", result.kind)]
                    said, step = [*said, result.spoken], getattr(result, "ask", None)
                if isinstance(step, Lookup):
                    said += [step.reply_to([self._result_of(call) for call in step.calls])]
                elif isinstance(step, Ask):
                    ask = step
                elif step:
                    said += [getattr(step, "text", type(step).__name__)]
            text = " ".join(filter(None, [*said, ask and ask.question]))
            past = [*now.past, Turn(words, tuple(self.uses), text)]
            now = replace(now, past=past, question=ask and OpenQuestion(words, ask, 0))
        return text

    def _result_of(self, call):
        tool = self.skills[call.tool].tool
        context = Mock(invocation_state={IS_FROM_A_PLAN: True, IS_GUEST: False, WAKE_OVER: Event()})
        takes_it = "tool_context" in inspect.signature(tool._tool_func).parameters
        return tool(*[context] * takes_it, **call.arguments)[TYPED]

    def calls(self, *turns):
        return calls_in(self.plan(*turns).steps)


def calls_in(steps):
    calls = (c for step in steps for c in (step.calls if isinstance(step, Lookup) else [step]))
    return [(call.tool, call.arguments) for call in calls if isinstance(call, Call)]
