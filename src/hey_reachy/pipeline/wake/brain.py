"""What outlives the wakes, and what each one takes from it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import Subscriber, ToolFinished, ToolUse
from hey_reachy.devices.body.feature import the_body
from hey_reachy.pipeline.models.backends import Backend
from hey_reachy.pipeline.models.feature import the_backends, the_realtime_server
from hey_reachy.pipeline.models.realtime.model import RealtimeModel
from hey_reachy.pipeline.models.settings import ModelSettings
from hey_reachy.pipeline.models.spending import MeteredModel
from hey_reachy.pipeline.profiles.access import twins_of
from hey_reachy.pipeline.queue.request import Task
from hey_reachy.pipeline.toolbox.feature import the_gate_answers, the_gate_choices, the_personas
from hey_reachy.pipeline.toolbox.gate import Asker
from hey_reachy.pipeline.toolbox.persona import Persona
from hey_reachy.pipeline.understanding.feature import the_planner
from hey_reachy.pipeline.understanding.routing import plan_for
from hey_reachy.pipeline.understanding.situation import Situation
from hey_reachy.pipeline.undo.feature import the_last_change
from hey_reachy.pipeline.undo.last_change import LastChange
from hey_reachy.pipeline.wake.agent import AgentSession
from hey_reachy.pipeline.wake.history import History
from hey_reachy.pipeline.wake.hooks import ModelCallBudget, Pacing
from hey_reachy.pipeline.wake.settings import WakeSettings
from hey_reachy.pipeline.wake.small_models import ConstrainedModel, Examples
from hey_reachy.pipeline.wake.tool_log import ToolLog
from hey_reachy.skills.plan import Call, Converse, Plan
from hey_reachy.skills.skill import Skill
from hey_reachy.wiring.app import App
from hey_reachy.wiring.openings import the_feelings, the_known_facts
from hey_reachy.words.locale import result_words


def realtime_model(backend: Backend) -> RealtimeModel | None:
    return backend.model if isinstance(backend.model, RealtimeModel) else None


def end_undo_after(use: ToolUse, skills: Mapping[str, Skill], last_change: LastChange) -> None:
    """Where a change cannot be taken back, "undo" must not take back an earlier one."""
    is_added = use.name in skills and skills[use.name].is_an_added_change
    if use.ok and (is_added or use.kind == "home_changed"):
        last_change.offer(lambda: result_words("cannot_undo"))


class Brain:
    """It takes all its parts at once, so that a running wake meets no change of the settings."""

    def __init__(self, app: App, history: History, examples: Examples) -> None:
        self.history, self.examples = history, examples
        self.settings, self.limits = app.settings(WakeSettings), app.settings(ModelSettings)
        self.backends, self.realtime = the_backends(app), the_realtime_server(app)
        self.personas, self.planner = the_personas(app), the_planner(app)
        self.facts, self.last_change = the_known_facts(app), the_last_change(app)
        self.choices, self.answers = the_gate_choices(app), the_gate_answers(app)
        self.body, self.feelings = the_body(app), the_feelings(app)
        self.without_secrets = app.without_secrets

    def explain(self, task: Task) -> Plan:
        """The plan that a wake would start from."""
        situation = self.situation(self.personas.current(task.profile), Asker.OWNER)
        is_large = not self.backends.first.is_constrained
        is_realtime = self.realtime.is_usable
        situation = replace(situation, model_is_large=is_large or is_realtime)
        return self.plan(task, situation, model_sees=is_realtime)

    def plan(self, task: Task, situation: Situation, *, model_sees: bool) -> Plan:
        """A model that sees is given the picture itself, so it gets every request to look."""
        is_unread = task.words and not (task.steps or self.planner.is_plain(task.words))
        if model_sees and is_unread and self.realtime.is_foreign and not situation.question:
            # The robot cannot tell whether these words ask for a change, so it asks before one.
            changing = frozenset(k for k, e in situation.skills.items() if e.effect == "changes")
            return Plan("model", (Converse(task.prompt, doubtful=changing, is_order=False),))
        plan, looking = plan_for(task, situation, self.planner), twins_of("look_and_describe")
        if model_sees and any(isinstance(e, Call) and e.tool in looking for e in plan.steps):
            return plan_for(task, situation, replace(self.planner, always_asks_model=True))
        return plan

    def backends_for(self, task: Task) -> list[Backend]:
        """Nothing goes to the realtime server unasked."""
        is_realtime = self.realtime.is_usable and not task.is_unasked
        return [*([self.realtime.backend()] if is_realtime else ()), *self.backends.in_order()]

    def close_question(self) -> None:
        self.history.close_question()
        self.answers.close()

    def situation(self, persona: Persona, asker: Asker) -> Situation:
        """A guest is told no facts, and no turns that were not its own."""
        is_guest = asker == Asker.GUEST
        past = [turn for turn in self.history.recent() if turn.is_public or not is_guest]
        question = self.history.open_question()
        if question and is_guest and not question.is_public:
            question = None
        situation = Situation(persona.known, persona.name_for, past, question, is_guest=is_guest)
        if is_guest:
            return situation
        return replace(situation, facts_on=self._facts_on, facts_touching=self.facts.touching)

    def fresh_agent(
        self,
        persona: Persona,
        backend: Backend,
        pacing: Pacing,
        say: Callable[[str], None],
        publish: Subscriber,
        asker: Asker,
    ) -> AgentSession:
        def note(use: ToolUse) -> None:
            end_undo_after(use, persona.permitted, self.last_change)
            publish(ToolFinished(tool=use))

        limits, spending = self.limits, self.backends.spending
        daily_limit = partial(spending.limit_reached, backend)
        examples = partial(self.examples.for_model, backend, persona)
        model = ConstrainedModel(backend, examples) if backend.is_constrained else backend.model
        return AgentSession(
            model=MeteredModel(model, backend, spending),
            system_prompt=persona.system_prompt(is_small=backend.is_constrained),
            skills=persona.permitted,
            budget=ModelCallBudget(limits.max_model_calls, limits.max_tool_calls, daily_limit),
            pacing=pacing,
            tools=ToolLog(note, self.without_secrets),
            body=self.body,
            choices=self.choices,
            asker=asker,
            speak=say,
            show_picture=realtime.show if (realtime := realtime_model(backend)) else None,
        )

    def _facts_on(self, words: str) -> list[tuple[float, str]]:
        with carrying_on("Until then the model is told no facts."):
            return self.facts.relevant(words)
        return []
