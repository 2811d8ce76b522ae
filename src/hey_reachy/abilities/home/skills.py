"""The two tools for the home."""

from dataclasses import dataclass
from typing import get_args

from hey_reachy.abilities.home.binding import order_in, question_in
from hey_reachy.abilities.home.home import Home
from hey_reachy.abilities.home.layout import words_for
from hey_reachy.abilities.home.orders import BY_ID, RUN_BY_NAME, Enquiry, Order, Orders, refers_back
from hey_reachy.abilities.home.results import Form
from hey_reachy.abilities.home.services import Action, Value
from hey_reachy.core.errors import carrying_on
from hey_reachy.skills.built_in import SkillGroup, built_in, doing
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Call, Steps
from hey_reachy.skills.result import Result
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.wording import Wording
from hey_reachy.words.reader import OTHER, Act

# The reader's labels that a request for a device of this home may have.
ORDERS = ("control_home", "control_media", "volume_control", "switch_profile", OTHER)
QUESTIONS = ("check_home", "query_iot_data", "get_weather", "recall", OTHER)
ENOUGH_TO_ASK = 0.6
ABOUT_THE_PRESENT = 0.1  # from this probability of check_home


@dataclass(eq=False)
class HomeSkills(SkillGroup):
    table = "home"
    home: Home
    orders: Orders

    def is_set_up(self) -> bool:
        return self.home.is_set_up

    def slots(self) -> dict[str, SlotReader]:
        return {
            "playing": self._playing,
            "scene": self._scene,
            "level": lambda text: (
                text if text[:1].isdigit() and text.split()[1:] in ([], ["percent"]) else None
            ),
        }

    def names(self) -> list[str]:
        """For the recogniser. What is in the robot's room comes first."""
        layout = self.home.layout
        nearest = sorted(
            layout.entities, key=lambda e: (e.area != layout.room, "sensor" in e.domain)
        )
        return [*(each.name for each in layout.places), *(each.name for each in nearest)]

    def _scene(self, text: str) -> str | None:
        """A scene or a script may have any word as its name."""
        layout = self.home.layout
        runs = (each for each in layout.entities if each.domain in RUN_BY_NAME)
        return text if any(layout.terms_of(text) in each.names for each in runs) else None

    def _playing(self, text: str) -> str | None:
        """ "The volume" is the robot's own, unless music plays where it may be."""
        if not (text in words_for("volume") and self.home.is_connected):
            return None
        layout = self.home.layout
        players = (each for each in layout.entities if each.domain == "media_player")
        near = [each.id for each in players if layout.room in (None, each.area)]
        with carrying_on(), self.home.client.socket() as socket:
            playing = [id for id, now in socket.states(near).items() if now["state"] == "playing"]
            return BY_ID + playing[0] if len(playing) == 1 else None
        return None

    def _knows_order(self, wording: Wording) -> float:
        odds = wording.clause.skills
        pool = sum(odds[each] for each in ORDERS)
        # The robot's own body can do none of the home's actions, so it is about a device.
        pool += odds["spin_body"] * (next(iter(wording.clause.ways)) in get_args(Action))
        if wording.clause.act == Act.QUESTION or pool < ABOUT_THE_PRESENT:
            return 0.0
        given = order_in(wording, self.orders)
        target, value = given.get("target", ""), Value.of(given.get("value", ""))
        if wording.clause.skill == "volume_control" and not wording.clause.values[1:]:
            pool *= any(e.role == "place" or e.text in self.names() for e in wording.clause.values)
        if refers_back(target):
            return odds["control_home"] + odds["control_media"]
        is_there = target and not self.orders.able_to(given["action"], target, value, {}).missing
        # "Descale the kettle" names a device, and nothing that the home can do with it.
        is_vague = wording.clause.skill == OTHER and given["action"] in (
            "on",
            "off",
            "start",
            "set",
        )
        return (min(pool, ENOUGH_TO_ASK) if is_vague else pool) * bool(is_there)

    def _knows_question(self, wording: Wording) -> float:
        odds, given = wording.clause.skills, question_in(wording, self.home.layout)
        is_now = odds["check_home"] >= ABOUT_THE_PRESENT and not wording.take("time")
        if not (is_now and "target" in given) or self.orders.able_to_be(**given).missing:
            return 0.0
        return sum(odds[each] for each in QUESTIONS)

    def _bind_order(self, wording: Wording) -> Steps:
        return (Call("control_home", order_in(wording, self.orders)),)

    def _bind_question(self, wording: Wording) -> Steps:
        return (Call("check_home", question_in(wording, self.home.layout)),)

    def _deed(self, order: Order) -> Deed:
        return self.orders.deed(order)

    def _answer(self, asked: Enquiry) -> Result:
        return self.orders.answer(asked)

    @built_in(
        is_typed=True,
        reach=_deed,
        is_on="unless switched off",
        effect="changes",
        repeatable=False,
        bind=_bind_order,
        knows=_knows_order,
    )
    def control_home(self, action: Action, target: str, value: str = "") -> Order:
        """Switch or set something in the home, such as a light, lock, blind, speaker or scene.

        Args:
            action: what to do. Use set with a value
            target: in the user's words, such as kitchen lights
            value: optional, such as 50 percent, 21 degrees or red
        """
        return self.orders.order(action, target, value)

    @built_in(
        is_typed=True,
        reach=doing(_answer),
        is_on="unless switched off",
        effect="reads",
        bind=_bind_question,
        knows=_knows_question,
        things=lambda self: self.home.layout.terms,
    )
    def check_home(self, target: str, state: str = "", form: Form = "is") -> Enquiry:
        """Tell the present state of something in the home, such as a door, a light or a sensor.

        Args:
            target: in the user's words, such as front door
            state: optional, the one that is asked about: on, off, open, closed, locked, unlocked
            form: optional
        """
        return self.orders.enquiry(target, state, form)
