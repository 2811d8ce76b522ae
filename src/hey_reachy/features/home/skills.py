"""The two tools for the home."""

from dataclasses import dataclass

from strands import ToolContext

from hey_reachy.core.errors import carrying_on
from hey_reachy.features.home.answers import Form
from hey_reachy.features.home.home import Home
from hey_reachy.features.home.orders import BY_ID, Orders, deed_in_words, refers_back
from hey_reachy.features.home.parsing import Parsed, kind_terms, order_in, question_in
from hey_reachy.features.home.services import Action, Value
from hey_reachy.features.home.terms import terms_of, words_for
from hey_reachy.language.locale import reply, result_words
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Arguments, Ask, Call, Say, Steps, Wording
from hey_reachy.skills.result import Result
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.stopping import carry_out_as_judged
from hey_reachy.skills.toolbox import built_in


@dataclass(eq=False)
class HomeSkills:
    home: Home
    orders: Orders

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
        found = self.orders.able_to(
            given["action"], given["target"], Value.of(given.get("value", "")), {}
        )
        return None if found.missing and not refers_back(given["target"]) else given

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
        with carrying_on(), self.home.client.socket() as socket:
            states = socket.states([each.id for each in near])
            playing = [e for e in near if states.get(e.id, {}).get("state") == "playing"]
            if len(playing) == 1 and (given := _arguments(order)):
                return given | {"target": BY_ID + playing[0].id}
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
            if self.orders.able_to_be(given["target"], given["state"], given["form"]).missing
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
        deed = deed_in_words(given, result_words("the_device", name=given["target"]))
        return (Ask(reply("confirm", deed=deed), call),)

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

    def _reach(self, given: Arguments) -> Deed:
        return self.orders.deed(*(str(given.get(k) or "") for k in ("action", "target", "value")))

    @built_in(
        is_in_every_profile=True,
        effect="changes",
        repeatable=False,
        reach=_reach,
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
        return carry_out_as_judged(tool_context)

    @built_in(
        is_in_every_profile=True,
        effect="reads",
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
        return self.orders.answer(target, state, form)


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
