"""The planner, the gate and the executor with the built-in skills, and no robot or service."""

import asyncio
import inspect
import os
from dataclasses import replace
from functools import cache
from unittest.mock import Mock, patch

from strands.models import Model
from strands.types.tools import AgentTool

from hey_reachy.core.events import ToolUse
from hey_reachy.features import FEATURES
from hey_reachy.features.body.mover import StillBody
from hey_reachy.features.brain.agent import AgentSession
from hey_reachy.features.brain.budget import ModelCallBudget
from hey_reachy.features.brain.executor import Executor
from hey_reachy.features.brain.pacing import Pacing
from hey_reachy.features.brain.thinking_motion import ThinkingMotion
from hey_reachy.features.emotions.library import load_emotions
from hey_reachy.features.emotions.picker import EmotionPicker
from hey_reachy.features.facts.keeping import FactKeeping
from hey_reachy.features.facts.recall import Recall
from hey_reachy.features.facts.store import Facts
from hey_reachy.features.folders import classes_in, load_settings
from hey_reachy.features.gate.choices import Choices
from hey_reachy.features.gate.gate import Asker, Gate
from hey_reachy.features.home.guards import Guards
from hey_reachy.features.home.home import Home
from hey_reachy.features.home.orders import Orders
from hey_reachy.features.home.reach import HomeReach
from hey_reachy.features.home.settings import HomeSettings
from hey_reachy.features.lake.choice import open_lake
from hey_reachy.features.lake.demo import load_demo
from hey_reachy.features.lake.queries import Lake
from hey_reachy.features.lake.settings import LakeSettings
from hey_reachy.features.lists.keeping import ListKeeping
from hey_reachy.features.lists.store import Lists
from hey_reachy.features.lists.twins import Twins
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.profiles.settings import ProfileSettings
from hey_reachy.features.queue.request import Request
from hey_reachy.features.timers.clock import Clock
from hey_reachy.features.timers.keeping import Keeping
from hey_reachy.features.timers.ringing import Ringing
from hey_reachy.features.timers.stopwatch import Stopwatch
from hey_reachy.features.timers.store import Timers
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.features.voice.volume import Volume
from hey_reachy.language.reader import Reader
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.skills.plan import Ask, Call, Lookup
from hey_reachy.skills.skill import Skill, traits_of
from hey_reachy.skills.toolbox import Toolbox
from hey_reachy.understanding.added_tools import AddedTools
from hey_reachy.understanding.planner import Planner
from hey_reachy.understanding.sentences import SentenceMatcher
from hey_reachy.understanding.situation import OpenQuestion, Situation, Turn
from hey_reachy.understanding.slots import common_slots
from hey_reachy.understanding.templates import Templates

reader = cache(Reader)


def tools_in(namespace):
    return [each for each in namespace.values() if isinstance(each, AgentTool)]


def default_settings(**given):
    """With none of the developer's own."""
    with patch.dict(os.environ, clear=True):
        return load_settings(**given)


class Talker(Model):
    """It shows where a language model would have been asked."""

    get_config, update_config, structured_output = dict, None, None

    async def stream(self, *_, **__):
        yield {"messageStart": {"role": "assistant"}}
        yield {"contentBlockDelta": {"delta": {"text": "Talk"}}}
        yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "end_turn"}}


class Planning:
    def __init__(self, folder, encoder_folder=None, tools=(), own_file=None, moves=None, home=None):
        self.settings = default_settings(reachy_data_dir=folder, reachy_models_dir=folder)
        encoder, self.facts, toolbox = SentenceEncoder(encoder_folder), Facts(folder), Toolbox()
        self.folder, self.timers = folder, Timers(folder, Clock())
        home, self.last_change = home or Home(self.settings[HomeSettings]), LastChange()
        self.ringing, self.lists = Ringing(self.timers), Lists(folder, Twins(home))
        self.choices, self.reach = Choices(folder), HomeReach(home, Guards(encoder))
        real = {
            SentenceEncoder: encoder,
            Recall: Recall(self.facts, encoder),
            Timers: self.timers,
            Home: home,
            Orders: Orders(home, self.reach),
            Lists: self.lists,
            ListKeeping: ListKeeping(self.lists, self.last_change),
            FactKeeping: FactKeeping(self.facts, self.last_change),
            Keeping: Keeping(self.timers, self.ringing, self.last_change),
            Ringing: self.ringing,
            Stopwatch: Stopwatch(folder, Clock()),
            Volume: Volume(),
            LastChange: self.last_change,
            Lake: open_lake(self.settings[LakeSettings], home),
            EmotionPicker: EmotionPicker(moves or list(load_emotions(None)), encoder),
            ProfileChoice: ProfileChoice(self.settings[ProfileSettings]),
        }
        self.parts = real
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
        self.planner = Planner(self.sentences, AddedTools(reader(), encoder))
        self.situation = Situation(
            self.skills,
            lambda name: name,
            facts_on=real[Recall].relevant,
            facts_touching=real[Recall].touching,
        )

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

    def reply(self, *turns, by=Asker.OWNER):
        """What is said to the last of these. A turn may also be a pair of an asker and words."""
        return [*self.replies(turns, by)][-1]

    def replies(self, turns, by=Asker.OWNER):
        now = self.situation
        for asker, words in (each if isinstance(each, tuple) else (by, each) for each in turns):
            session = AgentSession(
                Talker(),
                "",
                self.skills,
                ModelCallBudget(12, 12, lambda: None),
                ThinkingMotion(StillBody()),
                Pacing(Request("text", words, None)),
                say=len,
                on_use=id,
                gate=Gate(self.choices, asker),
                show_picture=None,
            )
            executor = Executor(session, self.planner.maker(now), None, words, ends_early=True)
            asyncio.run(executor.carry_out(self.planner.plan(words, now)))
            self.uses, ask = session.tools.uses, executor.question
            text = " ".join(filter(None, [*session.said, session.tools.apology()]))
            past = [*now.past, Turn(words, tuple(self.uses), text)]
            now = replace(now, past=past, question=ask and OpenQuestion(words, ask, 0))
            yield text

    def calls(self, *turns):
        return calls_in(self.plan(*turns).steps)


def calls_in(steps):
    calls = (c for step in steps for c in (step.calls if isinstance(step, Lookup) else [step]))
    return [(call.tool, call.arguments) for call in calls if isinstance(call, Call)]
