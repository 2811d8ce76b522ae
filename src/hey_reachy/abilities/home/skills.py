"""The two tools for the home."""

from collections.abc import Sequence
from dataclasses import dataclass

from hey_reachy.abilities.home.binding import orders_in, question_in
from hey_reachy.abilities.home.claims import odds_of_a_question, odds_of_an_order
from hey_reachy.abilities.home.orders import BY_ID, Enquiry, Order, Orders
from hey_reachy.abilities.home.results import Form
from hey_reachy.abilities.home.services import Action
from hey_reachy.core.errors import carrying_on
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.layout import words_for
from hey_reachy.skills.built_in import SkillGroup, built_in, doing
from hey_reachy.skills.deed import Thing
from hey_reachy.skills.plan import Arguments, Call, Steps
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.wording import Wording

ENDED_BY = {"on": "off", "open": "close", "start": "stop", "unlock": "lock", "mute": "unmute"}
ENDED_BY |= {"off": "on", "close": "open", "pause": "play", "play": "pause"}


def _ending(given: Arguments) -> Call | None:
    action = ENDED_BY.get(given.get("action", ""))
    return (
        Call("control_home", {"action": action, "target": given.get("target")}) if action else None
    )


@dataclass(eq=False)
class HomeSkills(SkillGroup):
    table = "home"
    home: Home
    orders: Orders

    def is_set_up(self) -> bool:
        return self.home.is_set_up

    def slots(self) -> dict[str, SlotReader]:
        return {"playing": self._playing, "scene": self._scene, "level": _level}

    def guarded_things(self) -> Sequence[Thing]:
        return self.orders.reach.all_things()

    def names(self) -> list[str]:
        return self.home.layout.written_names

    def _scene(self, text: str) -> str | None:
        """A scene or a script may have any word as its name."""
        layout = self.home.layout
        return text if layout.scenes_named(layout.terms_of(text)) else None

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

    def _bind_order(self, wording: Wording) -> Steps:
        return tuple(Call("control_home", each) for each in orders_in(wording, self.orders))

    def _bind_question(self, wording: Wording) -> Steps:
        return (Call("check_home", question_in(wording, self.home.layout)),)

    @built_in(
        is_typed=True,
        reach=lambda self, order: self.orders.deed(order),
        is_on="unless switched off",
        effect="changes",
        repeatable=False,
        bind=_bind_order,
        ending=_ending,
        knows=lambda self, wording: odds_of_an_order(wording, self.orders),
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
        reach=doing(lambda self, asked: self.orders.answer(asked)),
        is_on="unless switched off",
        effect="reads",
        bind=_bind_question,
        knows=lambda self, wording: odds_of_a_question(wording, self.orders),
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


def _level(text: str) -> str | None:
    return text if text[:1].isdigit() and text.split()[1:] in ([], ["percent"]) else None
