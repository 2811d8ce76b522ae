"""Works out which entities a call means, and what it would do to them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from hey_reachy.abilities.home import results
from hey_reachy.abilities.home.control import carry_out, hoped_for
from hey_reachy.abilities.home.reach import SHADES, HomeReach
from hey_reachy.abilities.home.results import Form, NoSuchDevice, names_of
from hey_reachy.abilities.home.services import Service, Value, service_for
from hey_reachy.abilities.home.targets import Finder, Found, by_name
from hey_reachy.core.errors import require_short
from hey_reachy.core.events import Event, ToolFinished
from hey_reachy.links.home_assistant.client import States
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.layout import Entity, without_articles, words_for
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Arguments, Ask, Call, Option
from hey_reachy.skills.result import Question, Result
from hey_reachy.words.locale import result_words, skill_table
from hey_reachy.words.wording import plain_words

MOST_TARGET_CHARS = 200
IT_SECONDS = 120.0  # for how long "it" means the device that was last spoken of
BY_ID = "#"
MAY_BE_BUSY = ("media_player", "vacuum")


@dataclass(frozen=True)
class Order:
    action: str
    target: str
    value: Value
    said_value: str
    found: Found | None
    """None where only the moment of the deed can tell, as for "it" or for what is playing."""

    def __str__(self) -> str:
        amount = self.value.colour or self.value.mode
        if self.value.number is not None:
            amount = f"{self.value.number:g} {self.value.unit}"
        return f"{self.found or self.target}, {self.action} {amount}".strip()


@dataclass(frozen=True)
class Enquiry:
    target: str
    state: str
    form: Form
    found: Found | None
    """None as in an Order."""

    def __str__(self) -> str:
        return str(self.found or self.target)


@dataclass(eq=False)
class Orders:
    home: Home
    reach: HomeReach
    _last: tuple[float, Sequence[Entity]] = field(default=(0.0, ()), init=False)

    def order(self, action: str, target: str, value: str) -> Order:
        """It does not ask Home Assistant."""
        if (amount := Value.of(value)) is None:
            raise ValueError(f"{value[:40]!r} is no value. Try: 50 percent, 21 degrees, or red.")
        if target.startswith(BY_ID):
            named = [each for each in self.home.layout.entities if each.id in target[1:].split()]
            return Order(action, target, amount, value, Found(named))
        require_short(MOST_TARGET_CHARS, target=target)
        found = self.able_to(action, target, amount, {}) if self._is_plain(target) else None
        may_be_busy = found and any(each.domain in MAY_BE_BUSY for each in found.every_one)
        return Order(action, target, amount, value, None if may_be_busy else found)

    def enquiry(self, target: str, state: str, form: Form) -> Enquiry:
        require_short(MOST_TARGET_CHARS, target=target)
        state = state if state in skill_table("home")["can_be"] else ""
        asked = Enquiry(target, state, form, None)
        return self._with_its_things(asked) if self._is_plain(target) else asked

    def _is_plain(self, target: str) -> bool:
        return self.home.is_known and not refers_back(target)

    def _with_its_things(self, asked: Enquiry) -> Enquiry:
        found = self.able_to_be(asked.target, asked.state, asked.form)
        if found.missing and asked.state:  # a door that has only a lock is told as that
            return self._with_its_things(replace(asked, state=""))
        return replace(asked, found=found)

    def deed(self, order: Order) -> Deed:
        """One that only asks back, or finds nothing, reaches no thing."""
        action, target, layout = order.action, order.target, self.home.known_layout()
        given, is_a_step = {"action": action, "value": order.said_value}, action != "set"
        amount = order.value.in_scale(is_fahrenheit=layout.is_in_fahrenheit, is_a_step=is_a_step)
        with self.home.client.socket() as socket:
            if not (found := order.found):
                playing = socket.states([e.id for e in layout.entities if e.domain in MAY_BE_BUSY])
                found = self.able_to(action, target, amount, playing)
            self._last = (time.monotonic(), [] if found.missing else found.entities)
            if found.missing or found.choices or not found.entities:
                return Deed.giving(self._not_done(given, target, found))
            if found.entities == self._named_for(action, target):
                action = given["action"] = "start"
            states = socket.states([each.id for each in found.entities])
            now = {e: states.get(e.id, {}).get("attributes", e.attributes) for e in found.entities}
            services = {e: each for e in now if (each := service_for(e, now[e], action, amount))}
            return Deed(
                self.reach.things(socket, {e.id: services[e].name for e in services}),
                _in_words(given, names_of([each.name for each in services])),
                _for(given, list(services)).arguments,
                carry_out=partial(self._carry_out, services, states, found.entities),
                hoped_for=hoped_for(services),
            )

    def notice(self, event: Event) -> None:
        """Once another tool has run, "it" may be that one's thing, such as a timer."""
        if isinstance(event, ToolFinished) and not event.tool.name.endswith("_home"):
            self._last = (0.0, ())

    def answer(self, asked: Enquiry) -> Result:
        self.home.known_layout()
        asked = asked if asked.found else self._with_its_things(asked)
        target, state, form, found = asked.target, asked.state, asked.form, asked.found
        assert found
        with self.home.client.socket() as socket:
            states = socket.states([each.id for each in found.every_one])
        self._last = (time.monotonic(), [] if found.missing else found.every_one)
        if found.missing:
            question = _which(Call("check_home", {"state": state}), target, found)
            return question or NoSuchDevice(words=found.missing)
        return results.answer(found.every_one, states, state, form)

    def able_to(self, action: str, target: str, value: Value | None, states: States) -> Found:
        layout = self.home.layout
        able = [e for e in layout.entities if value and service_for(e, e.attributes, action, value)]
        is_warmth = value and value.unit == "degree"
        usual = "climate" if is_warmth else skill_table("home")["usual_kinds"][action]
        busy = {"play": ("paused",), "on": (), "off": ()}.get(action, ("playing", "cleaning"))

        def is_busy(entity: Entity) -> bool:
            return states.get(entity.id, {}).get("state") in busy

        if action in ("up", "down") and words_for("it").found_in(plain_words(target)):
            blinds = SHADES - {"cover.shutter"}  # any other cover may be a door
            able = [each for each in able if each.domain != "cover" or each.kinds & blinds]
        finder = Finder(layout, able, frozenset({usual}), is_busy)
        found = self._meant_by_it(finder, target) or finder.find(target)
        return Found(own) if found.missing and (own := self._named_for(action, target)) else found

    def _named_for(self, action: str, target: str) -> list[Entity]:
        """The script or scene whose name is the whole order, as "Open the gate" is."""
        whole = without_articles(self.home.layout.terms_of(f"{action} {target}"))
        return self.home.layout.scenes_named(whole)[:1]

    def able_to_be(self, target: str, state: str, form: Form) -> Found:
        able = [each for each in self.home.layout.entities if results.can_be(each, state)]
        usual = frozenset({skill_table("home")["usual_kinds"].get(state, "")})
        finder = Finder(self.home.layout, able, usual)
        sought = target if form == "is" else f"all {target}"
        return self._meant_by_it(finder, target) or finder.find(sought)

    def _meant_by_it(self, finder: Finder, target: str) -> Found | None:
        """A place that is named wins over what was last spoken of."""
        if not refers_back(target):
            return None
        at, last = self._last
        last = last if time.monotonic() < at + IT_SECONDS else ()
        spoken_of = [each for each in finder.able if each.id in {e.id for e in last}]
        rest = words_for("all").removed_from(words_for("it").removed_from(plain_words(target)))
        kinds = frozenset(each.domain.replace("_", " ") for each in finder.able)
        finder = replace(finder, usual_kinds=kinds)
        if not rest or words_for("excepting").opens(rest):
            if spoken_of:
                return replace(finder, able=spoken_of).find(" ".join(["all", *rest]))
            return Found(missing=[each.name for each in last] or [target])
        there = finder.find(" ".join(["all", *rest]))
        fits = [each for each in there.every_one if each in spoken_of]
        if fits or there.missing:
            return Found(fits, there.missing)
        fits = list(filter(finder.is_busy, there.every_one)) or there.every_one
        return Found(choices=by_name(fits)) if fits[1:] else Found(fits)

    def _not_done(self, given: Arguments, target: str, found: Found) -> Result:
        if question := _which(Call("control_home", given), target, found):
            return question
        if found.missing or not found.choices:
            layout, words = self.home.layout, found.missing or [target]
            there = Finder(layout, layout.entities, frozenset()).find(" and ".join(words))
            return NoSuchDevice(words=words, is_unable=not there.missing)
        options = [Option(k, _for(given, [*found.entities, *e])) for k, e in found.choices.items()]
        return Question.which(options, _for(given, found.every_one))

    def _carry_out(
        self, services: dict[Entity, Service], before: States, named: Sequence[Entity]
    ) -> Result:
        if not services:
            return NoSuchDevice(words=[each.name for each in named], is_unable=True)
        with self.home.client.socket() as socket:
            return carry_out(socket, services, before)


def _in_words(given: Arguments, names: str) -> str:
    deed: str = skill_table("home")["deeds"].get(given["action"], f"{given['action']} {{names}}")
    return deed.format(names=names, value=given.get("value", ""))


def _which(call: Call, target: str, found: Found) -> Question | None:
    """For an "it" that stands for nothing."""
    is_open = refers_back(target) and found.missing == [target]
    return Question(ask=Ask(result_words("which_device"), call, "target")) if is_open else None


def refers_back(target: str) -> bool:
    words = plain_words(target)
    return words_for("it").found_in(words) or " ".join(words) in words_for("both")


def _for(given: Arguments, entities: Sequence[Entity]) -> Call:
    arguments = {name: value for name, value in given.items() if value}
    return Call("control_home", arguments | {"target": BY_ID + " ".join(e.id for e in entities)})
