"""The two tools for the home."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from strands import ToolContext

from hey_reachy.core.errors import carrying_on, require_short
from hey_reachy.features.home import answers
from hey_reachy.features.home.answers import Form
from hey_reachy.features.home.control import States, carry_out
from hey_reachy.features.home.home import Home
from hey_reachy.features.home.layout import Entity
from hey_reachy.features.home.parsing import Parsed, kind_terms, order_in, question_in
from hey_reachy.features.home.results import NoSuchDevice, names_of
from hey_reachy.features.home.services import Action, Value, lets_people_in, service_for
from hey_reachy.features.home.targets import Finder, Found
from hey_reachy.features.home.terms import terms_of, words_for
from hey_reachy.language.locale import reply, result_words, skill_table
from hey_reachy.skills.plan import Arguments, Ask, Call, Option, Say, Steps, Wording
from hey_reachy.skills.result import Question, Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.stopping import is_from_a_plan, is_guest
from hey_reachy.skills.toolbox import built_in

MOST_TARGET_CHARS = 200
IT_SECONDS = 120.0  # for how long "it" means the device that was last spoken of
PICKED, CONFIRMED = "#", "!"
"""A question's call marks entity ids with these. From a model they count for nothing."""


@dataclass(eq=False)
class HomeSkills:
    home: Home
    _last: tuple[float, Sequence[Entity]] = field(default=(0.0, ()), init=False)

    @property
    def is_set_up(self) -> bool:
        return self.home.is_set_up

    @property
    def slots(self) -> dict[str, SlotReader]:
        return {
            "home_order": self._plain_order,
            "home_sequel": self._sequel,
            "home_volume": self._volume,
            "home_question": self._plain_question,
        }

    @property
    def names(self) -> list[str]:
        """For the recogniser. What is in the robot's room comes first."""
        layout = self.home.layout
        nearest = sorted(
            layout.entities, key=lambda e: (e.area != layout.room, "sensor" in e.domain)
        )
        return [*(each.name for each in layout.places), *(each.name for each in nearest)]

    def _plain_order(self, text: str) -> Arguments | None:
        """Only where every word is accounted for, and names something that is there."""
        order = order_in(text, self.home.layout)
        if order.unknown or not (given := _arguments(order)):
            return None
        found = self._able_to(
            given["action"], given["target"], Value.of(given.get("value", "")), {}
        )
        return None if found.missing else given

    def _volume(self, text: str) -> Arguments | None:
        """ "The volume" is the robot's own, unless music plays where it may be."""
        layout = self.home.layout
        if not (words_for("volume").found_in(text.split()) and self.home.is_connected):
            return None
        if (order := order_in(text, layout)).unknown or order.target[1:] or not order.verb:
            return None
        near = [
            e
            for e in layout.entities
            if e.domain == "media_player" and layout.room in (None, e.area)
        ]
        with carrying_on():
            states = self.home.client.states() if near else {}
            playing = [e for e in near if states.get(e.id, {}).get("state") == "playing"]
            if len(playing) == 1 and (given := _arguments(order)):
                return given | {"target": PICKED + playing[0].id}
        return None

    def _sequel(self, text: str) -> Arguments | None:
        """As in "turn on the lamp, and dim it"."""
        order = order_in(text, self.home.layout)
        is_it = words_for("it").found_in(order.target) and not order.unknown
        return _arguments(order) if is_it else None

    def _plain_question(self, text: str) -> Arguments | None:
        question, terms = question_in(text, self.home.layout), terms_of(text)
        is_asked = words_for("question_leads").opens(terms) and words_for("definite").found_in(
            terms
        )
        if question.unknown or not is_asked or not (given := _asked(question, text)):
            return None
        return (
            None
            if self._able_to_be(given["target"], given["state"], given["form"]).missing
            else given
        )

    def _knows_order(self, text: str) -> bool:
        order = order_in(text, self.home.layout)
        return bool(order.verb) and self._is_about_it(order)

    def _knows_question(self, text: str) -> bool:
        question = question_in(text, self.home.layout)
        is_only_misnamed = set(question.unknown) <= {*terms_of(" ".join(question.target))}
        return bool(question.verb) and is_only_misnamed and self._is_about_it(question)

    def _is_about_it(self, parsed: Parsed) -> bool:
        terms = {*terms_of(" ".join(parsed.target))}
        is_switched = parsed.verb in ("on", "off") and parsed.is_misnamed
        is_a_name = any(
            {*name} <= terms for each in self.home.layout.entities for name in each.names
        )
        return bool(terms & words_for("plain_kinds").all) or is_a_name or is_switched

    def _read_order(self, wording: Wording) -> Steps:
        order = order_in(wording.text, self.home.layout)
        given = dict(wording.known) or _arguments(order)
        for words in wording.corrections if given else ():  # "no, the hall", or "and the fan"
            later = order_in(words, self.home.layout)
            if not given or later.unknown or not (later.target or later.value or later.verb):
                return () if wording.known else (Say(reply("cannot")),)
            kinds = [word for word in given["target"].split() if {*terms_of(word)} <= kind_terms()]
            is_a_place = later.target and kind_terms().isdisjoint(terms_of(" ".join(later.target)))
            later.target = (
                [*later.target, *kinds] if is_a_place else later.target or given["target"].split()
            )
            later.value = later.value or given.get("value", "").split() * (not later.verbs)
            later.verbs = later.verbs or [given["action"]]
            given = _arguments(later)
        if not given or (order.unknown and not order.is_misnamed and order.verb == "play"):
            return (Say(reply("cannot")),)
        call = Call("control_home", given)
        if wording.known or order.is_misnamed or not order.unknown:
            return (call,)
        return (Ask(_shall_i(given, result_words("the_device", name=given["target"])), call),)

    def _read_question(self, wording: Wording) -> Steps:
        question = question_in(wording.attempts[-1], self.home.layout)
        if wording.known and (question.unknown or not question.target):
            return ()
        given = _asked(question, wording.attempts[-1]) or {"target": wording.text}
        if wording.known and not question.verbs:  # "and the hall?"
            kinds = [w for w in wording.known["target"].split() if {*terms_of(w)} <= kind_terms()]
            is_a_place = kind_terms().isdisjoint(terms_of(given["target"]))
            given = wording.known | {"target": " ".join([given["target"], *kinds * is_a_place])}
        return (Call("check_home", given),)

    @built_in(
        is_in_every_profile=True,
        effect="changes",
        repeatable=False,
        read=_read_order,
        knows=_knows_order,
    )
    def control_home(
        self, tool_context: ToolContext, action: Action, target: str, value: str = ""
    ) -> Result:
        """Switch or set something in the home, such as a light, lock, blind, speaker or scene.

        Args:
            action: what to do. Use set with a value
            target: in the user's words, such as kitchen lights
            value: optional, such as 50 percent, 21 degrees or red
        """
        states = self._live_states()
        if (amount := Value.of(value)) is None:
            raise ValueError(f"{value[:40]!r} is no value. Try: 50 percent, 21 degrees, or red.")
        marked = self._marked(target) if is_from_a_plan(tool_context) else []
        if not marked:
            require_short(MOST_TARGET_CHARS, target=target)
        found = Found(marked) if marked else self._able_to(action, target, amount, states)
        given = {"action": action, "value": value} if value else {"action": action}
        if found.missing or not (found.entities or found.choices):
            there = Finder(self.home.layout, self.home.layout.entities, frozenset()).find(target)
            return NoSuchDevice(words=found.missing or [target], is_unable=not there.missing)
        if found.choices:
            options = [
                Option(name, _for(given, PICKED, [*found.entities, *each]))
                for name, each in found.choices.items()
            ]
            every = [*found.entities, *(e for each in found.choices.values() for e in each)]
            return Question.which(options, _for(given, PICKED, every))
        now = {
            each: states.get(each.id, {}).get("attributes", each.attributes)
            for each in found.entities
        }
        services = {e: service for e in now if (service := service_for(e, now[e], action, amount))}
        if not services:
            return NoSuchDevice(words=[each.name for each in now], is_unable=True)
        if any(map(lets_people_in, services, services.values())):
            if is_guest(tool_context):
                return Sentence(words=result_words("not_for_guests"))
            if not (marked and target.startswith(CONFIRMED)):
                question = _shall_i(given, names_of([each.name for each in services]))
                return Question(ask=Ask(question, _for(given, CONFIRMED, list(services))))
        self._last = (time.monotonic(), list(services))
        return carry_out(self.home.client, services, states)

    @built_in(
        is_in_every_profile=True,
        effect="reads",
        is_private=True,
        read=_read_question,
        knows=_knows_question,
    )
    def check_home(self, target: str, state: str = "", form: Form = "is") -> Result:
        """Tell the present state of something in the home, such as a door, a light or a sensor.

        Args:
            target: in the user's words, such as front door
            state: optional, the one that is asked about: on, off, open, closed, locked, unlocked
            form: optional
        """
        require_short(MOST_TARGET_CHARS, target=target)
        states, state = self._live_states(), state if state in skill_table("home")["can_be"] else ""
        found = self._able_to_be(target, state, form)
        if found.missing and state:  # a door that has only a lock is told as that
            found, state = self._able_to_be(target, "", form), ""
        if found.missing:
            return NoSuchDevice(words=found.missing)
        entities = [*found.entities, *(e for each in found.choices.values() for e in each)]
        self._last = (time.monotonic(), entities)
        return answers.answer(entities, states, state, form)

    def _live_states(self) -> States:
        if not self.home.is_known:
            self.home.read()
        return self.home.client.states()

    def _able_to(self, action: str, target: str, value: Value | None, states: States) -> Found:
        layout = self.home.layout
        able = [e for e in layout.entities if value and service_for(e, e.attributes, action, value)]
        if words_for("it").found_in(terms_of(target)) and (last := self._spoken_of()):
            meant = [each for each in able if each.id in last]
            return Found(meant, [] if meant else [target])
        usual = (
            "climate"
            if value and value.unit == "degree"
            else skill_table("home")["usual_kinds"][action]
        )
        busy = {"play": ("paused",), "on": (), "off": ()}.get(action, ("playing", "cleaning"))

        def is_busy(entity: Entity) -> bool:
            return states.get(entity.id, {}).get("state") in busy

        return Finder(layout, able, frozenset({usual}), is_busy).find(target)

    def _able_to_be(self, target: str, state: str, form: Form) -> Found:
        layout = self.home.layout
        able = [each for each in layout.entities if answers.can_be(each, state)]
        if words_for("it").found_in(terms_of(target)):
            meant = [each for each in able if each.id in self._spoken_of()]
            return Found(meant, [] if meant else [target])
        usual = frozenset({skill_table("home")["usual_kinds"].get(state, "")})
        return Finder(layout, able, usual).find(target if form == "is" else f"all {target}")

    def _spoken_of(self) -> set[str]:
        at, entities = self._last
        return {each.id for each in entities if time.monotonic() < at + IT_SECONDS}

    def _marked(self, target: str) -> list[Entity]:
        ids = target[1:].split() if target.startswith((PICKED, CONFIRMED)) else []
        return [each for each in self.home.layout.entities if each.id in ids]


def _arguments(order: Parsed) -> Arguments | None:
    target = order.target
    if (value := Value.of(" ".join(order.value))) and (value.colour or value.unit == "kelvin"):
        target = words_for("colour_words").removed_from(target) or ["lights"]
    if not (order.verb and (target or order.verb in words_for("need_no_target"))):
        return None
    given = {"action": order.verb, "target": " ".join(target) or "music"}
    return given | {"value": " ".join(order.value)} if order.value else given


def _asked(question: Parsed, text: str) -> Arguments | None:
    terms = terms_of(text)
    forms = (form for form in ("count", "which", "any") if words_for(form).found_in(terms))
    target = question.target
    if len(target) > 1 or (question.verbs and not target[1:] and not words_for("it").opens(target)):
        target = words_for("it").removed_from(target)  # "how warm is it in the hall"
    if not target or (question.verbs and not question.verb):
        return None
    return {
        "target": " ".join(target),
        "state": question.verb,
        "form": next(forms, "is") if question.verb else "is",
    }


def _for(given: Arguments, mark: str, entities: Sequence[Entity]) -> Call:
    return Call("control_home", given | {"target": mark + " ".join(each.id for each in entities)})


def _shall_i(given: Arguments, names: str) -> str:
    deed = skill_table("home")["deeds"].get(given["action"], f"{given['action']} {{names}}")
    return reply("confirm", deed=deed.format(names=names, value=given.get("value", "")), values="")
