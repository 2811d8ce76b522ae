"""The planner, the gate and the executor with the built-in skills, and no robot or service."""

import asyncio
import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import Mock, patch

from strands.models import Model
from strands.types.tools import AgentTool

from hey_reachy.abilities.emotions.feature import the_emotion_picker, the_emotions
from hey_reachy.abilities.emotions.library import load_emotions
from hey_reachy.abilities.emotions.picker import EmotionPicker
from hey_reachy.abilities.home.feature import the_home_orders
from hey_reachy.abilities.memory.feature import the_facts, the_lists, the_recall
from hey_reachy.abilities.sensors.files.demo import load_demo
from hey_reachy.abilities.sensors.settings import LakeSettings
from hey_reachy.abilities.timers.feature import the_ringing, the_timers
from hey_reachy.core.events import ToolUse
from hey_reachy.core.settings import SourceSettings
from hey_reachy.devices.body.feature import the_body
from hey_reachy.devices.body.mover import Mover
from hey_reachy.devices.eyes.feature import the_camera, the_face_tracker, the_sight
from hey_reachy.devices.robot.feature import the_robot
from hey_reachy.devices.voice.feature import the_voice
from hey_reachy.features import FEATURES
from hey_reachy.launcher.assets import Assets, Consent
from hey_reachy.links.home_assistant.feature import the_home
from hey_reachy.pipeline.models.feature import the_encoder
from hey_reachy.pipeline.queue.request import Request
from hey_reachy.pipeline.toolbox.drop_ins import from_strands
from hey_reachy.pipeline.toolbox.feature import the_gate_choices, the_tool_files, the_toolbox
from hey_reachy.pipeline.toolbox.gate import Asker
from hey_reachy.pipeline.understanding.feature import the_planner, the_reader
from hey_reachy.pipeline.understanding.situation import OpenQuestion, Situation, Turn
from hey_reachy.pipeline.undo.feature import the_last_change
from hey_reachy.pipeline.wake.agent import AgentSession
from hey_reachy.pipeline.wake.brain import end_undo_after
from hey_reachy.pipeline.wake.executor import Executor
from hey_reachy.pipeline.wake.hooks import ModelCallBudget, Pacing
from hey_reachy.pipeline.wake.tool_log import ToolLog
from hey_reachy.settings import load_settings
from hey_reachy.skills.plan import Ask, Call, Lookup
from hey_reachy.wiring.app import Assistant
from hey_reachy.wiring.mode import Mode
from hey_reachy.wiring.openings import Feelings
from hey_reachy.words.reader import Reader
from hey_reachy.words.sentence_encoder import SentenceEncoder

reader = cache(Reader)


def tools_in(namespace):
    return [each for each in namespace.values() if isinstance(each, AgentTool)]


def default_settings(**given):
    """With none of the developer's own."""
    with patch.dict(os.environ, clear=True):
        return load_settings({}, **given)


class Talker(Model):
    """It shows where a language model would have been asked."""

    get_config, update_config, structured_output = dict, None, None

    async def stream(self, *_, **__):
        yield {"messageStart": {"role": "assistant"}}
        yield {"contentBlockDelta": {"delta": {"text": "Talk"}}}
        yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "end_turn"}}


def assistant_in(folder, features=FEATURES, mode=None, stand_ins=None, **settings):
    """The product's own wiring. A part is built only when it is asked for."""
    given = default_settings(reachy_data_dir=folder, reachy_models_dir=folder, **settings)
    assets = Assets(given[SourceSettings], Consent(), None)
    return Assistant(features, given, assets, mode or Mode(), stand_ins)


class Planning:
    def __init__(
        self,
        folder,
        encoder_folder=None,
        tools=(),
        own_file=None,
        moves=None,
        home=None,
        **settings,
    ):
        devices = (the_body, the_voice, the_robot, the_camera, the_face_tracker, the_sight)
        encoder, emotions = SentenceEncoder(encoder_folder), load_emotions(None)
        stand_ins = {part: Mock() for part in devices} | {
            the_reader: reader(),
            the_encoder: encoder,
            the_emotions: emotions,
            the_emotion_picker: EmotionPicker(moves or list(emotions), encoder),
            the_tool_files: ([from_strands(each, Path("a file")) for each in tools], []),
            **({the_home: home} if home else {}),
        }
        live = Mode(claim=Mock(), blind=True)
        app = assistant_in(
            folder, mode=live, stand_ins=stand_ins, reflexes_file=own_file, **settings
        ).app
        self.app = app
        self.folder, self.settings, self.planner = folder, app.whole.settings, the_planner(app)
        self.toolbox = the_toolbox(app)
        self.skills, self.sentences = self.toolbox.skills(), self.planner.sentences
        self.timers, self.ringing = the_timers(app), the_ringing(app)
        self.facts, self.lists, recall = the_facts(app), the_lists(app), the_recall(app)
        self.last_change = the_last_change(app)
        self.choices, self.reach = the_gate_choices(app), the_home_orders(app).reach
        self.situation = Situation(
            self.skills, lambda name: name, facts_on=recall.relevant, facts_touching=recall.touching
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
                Pacing(Request("text", words, None)),
                ToolLog(lambda use: end_undo_after(use, self.skills, self.last_change), str),
                Mover(),
                self.choices,
                asker,
                speak=len,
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


class AlwaysSad(Feelings):
    names = ("sad1", "proud1")

    def move_for(self, sentence):
        return "sad1"
