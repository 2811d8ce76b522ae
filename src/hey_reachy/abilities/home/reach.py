"""All that a call can reach: it follows groups, scenes and scripts to their members.

What each one needs is told by its class, its name's meaning and its device.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from hey_reachy.abilities.home.services import offers_of
from hey_reachy.links.home_assistant.client import HomeRefused, Socket
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.layout import Device, Entity, kinds_of, name_of
from hey_reachy.skills.deed import Guard, Thing
from hey_reachy.words.sentence_encoder import Classifier, SentenceEncoder, letter_features

WAYS_IN = {"lock", "alarm_control_panel", "cover.garage", "cover.gate", "cover.door"}
PARTS_OF_A_WAY_IN = {*WAYS_IN, "binary_sensor.garage_door"}
SHADES = {f"cover.{each}" for each in ("awning", "blind", "curtain", "damper", "shade", "shutter")}
APPLIANCES = {
    "climate",
    "fan",
    "humidifier",
    "lawn_mower",
    "media_player",
    "vacuum",
    "water_heater",
}
# Probabilities, which cross-validation on the training names chose.
MAY_BE_A_WAY_IN, SURELY_HARMLESS = 0.3, 0.8
HARMLESS_DOMAINS = {
    *APPLIANCES, "light", "valve", "notify", "persistent_notification", "tts", "todo",
    "assist_satellite", "calendar", "weather", "timer", "counter", "logbook", "sensor",
    "binary_sensor", "input_number", "input_text", "input_datetime", "device_tracker", "person",
}  # fmt: skip
# By domain: the services, device actions and scene states that can only shut something.
SECURING = {
    "lock": "lock|locked|turn_on|turn_off|toggle",
    "cover": "close|closed|close_cover.*|stop|stop_cover.*|turn_off",
    "alarm_control_panel": "(alarm_)?arm.*|turn_on|turn_off|toggle",
}
TARGETS = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
# Those that `homeassistant.turn_on` and its kin can work.
SWITCHED = {
    "switch",
    "input_boolean",
    "script",
    "scene",
    "automation",
    "group",
    "cover",
    "camera",
    "siren",
}
NO_STEPS = {"variables", "conditions", "if", "while", "until", "wait_for_trigger"}
MOST_FOLLOWED = 500
Member = tuple[str, str]
"""An entity's id, and what is done to it. That is empty where it is not shown."""


def as_judged(name: str) -> str:
    """The closing mark lets the classifier tell the last word, as in "garage door light"."""
    return " ".join(re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name.replace("'", ""))).strip() + "!"


class Guards:
    """Any thread may use it."""

    def __init__(self, encoder: SentenceEncoder) -> None:
        self._encoder = encoder

    @cached_property
    def _classifier(self) -> Classifier:
        return Classifier("device_names", self._encoder, letter_features)

    def by_name(self, name: str) -> Guard:
        odds = self._classifier.probabilities(as_judged(name))
        if odds["way_in"] >= MAY_BE_A_WAY_IN:
            return Guard.HAND
        return Guard.NOTHING if odds["harmless"] >= SURELY_HARMLESS else Guard.YES

    def thing(
        self, id: str, attributes: Mapping[str, Any], exposed: Entity | None, device: Device
    ) -> Thing:
        name, kinds = name_of(id, attributes), kinds_of(id, attributes)
        if kinds & WAYS_IN:
            return Thing(id, name, Guard.HAND, least=Guard.YES)
        if "scene" in kinds and "light" in device.kinds:  # as the scenes of a Hue room are
            return Thing(id, name)
        own = [self.by_name(each) for each in (name, *(exposed.aliases if exposed else ()))]
        # Any roller door is called a shutter, so there the name alone settles nothing.
        is_plain = Guard.NOTHING in own and kinds.isdisjoint({"cover.plain", "cover.shutter"})
        placed = f"{exposed.area.name} {name}" if exposed and exposed.area else name
        around = () if is_plain else (placed, id.partition(".")[2])
        of_device = [] if is_plain else [self.by_name(each) for each in device.names if each]
        hints = [*own, *of_device, *map(self.by_name, around)]
        if Guard.HAND in hints or (not is_plain and device.kinds & PARTS_OF_A_WAY_IN):
            return Thing(id, name, Guard.HAND)
        is_named_so = Guard.NOTHING in (*own, *of_device)
        is_classed_so = kinds & {*SHADES, "switch.outlet"} or device.kinds & APPLIANCES
        is_harmless = "cover.window" not in kinds and (is_named_so or is_classed_so)
        in_doubt = Guard.HAND if "cover.plain" in kinds else Guard.YES  # that may well be a door
        return Thing(id, name, Guard.NOTHING if is_harmless else in_doubt)


@dataclass(frozen=True)
class HomeReach:
    """Any thread may use it. It reads afresh, as no event tells that a script was edited."""

    home: Home
    guards: Guards

    def things(self, socket: Socket, members: Mapping[str, str]) -> tuple[Thing, ...]:
        walk = _Walk(self.home, self.guards, socket)
        return _strictest(thing for member in members.items() for thing in walk.things(*member))

    def all_things(self) -> tuple[Thing, ...]:
        if not (ids := [each.id for each in self.home.layout.entities if offers_of(each.domain)]):
            return ()
        with self.home.client.socket() as socket:
            return _strictest(thing for id in ids for thing in self.things(socket, {id: ""}))


@dataclass
class _Contents:
    members: list[Member] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    """The names of steps whose effect Home Assistant does not show, such as a shell command."""


@dataclass
class _Walk:
    home: Home
    guards: Guards
    socket: Socket
    _seen: dict[Member, list[Thing]] = field(default_factory=dict)

    def things(self, id: str, deed: str) -> list[Thing]:
        domain = id.partition(".")[0]
        stops_a_script = domain == "script" and deed == "turn_off"
        if domain in HARMLESS_DOMAINS or _secures(id, deed) or stops_a_script:
            return []
        if len(self._seen) >= MOST_FOLLOWED:
            return [Thing(id, id, Guard.HAND)]
        if (id, deed) not in self._seen:
            self._seen[id, deed] = []  # a script may call itself
            self._seen[id, deed] = self._with_members(id, deed)
        return self._seen[id, deed]

    def _with_members(self, id: str, deed: str) -> list[Thing]:
        layout = self.home.layout
        attributes = self.socket.states([id]).get(id, {}).get("attributes", {})
        exposed = next((each for each in layout.entities if each.id == id), None)
        own = self.guards.thing(id, attributes, exposed, layout.devices.get(id, Device()))
        contents = self._contents(id, deed, attributes)
        inner = [thing for member in contents.members for thing in self.things(*member)]
        if any("{" in each or self.guards.by_name(each) == Guard.HAND for each in contents.hidden):
            own = replace(own, guard=Guard.HAND)  # a template may turn out to be any service
        elif contents.members and not (contents.hidden or own.least):
            # A name may tell what a bare relay or a message is for. It then counts, unless
            # the members plainly do something else.
            domains = {each.partition(".")[0] for each, _ in contents.members}
            secures = any(_secures(*each) for each in contents.members)
            is_plain = secures or domains <= {"light", *APPLIANCES}
            if own.guard != Guard.HAND or (is_plain and not any(each.guard for each in inner)):
                own = replace(own, guard=Guard.NOTHING)
        return list(dict.fromkeys([own, *inner]))

    def _contents(self, id: str, deed: str, attributes: Mapping[str, Any]) -> _Contents:
        listed = _listed(attributes.get("entity_id") or attributes.get("group_entities"))
        if id.startswith("scene."):
            is_shown = "id" in attributes and any(e.split(".")[0] in SECURING for e in listed)
            states = self.home.client.scene(str(attributes["id"])) if is_shown else {}
            return _Contents([(each, _state_in(states.get(each))) for each in listed])
        contents = _Contents([(each, deed) for each in listed])
        if id.startswith(("script.", "automation.")) and deed != "turn_off":
            with suppress(HomeRefused):  # it is then judged by its name
                config = self.socket.ask(f"{id.partition('.')[0]}/config", entity_id=id)["config"]
                for step in _steps_in(config or {}):
                    self._add(step, contents)
        return contents

    def _add(self, step: dict[str, Any], contents: _Contents) -> None:
        service = _service_of(step)
        domain, _, deed = service.partition(".")
        if domain in HARMLESS_DOMAINS and "{" not in service:
            contents.members.append((service, deed))  # which reaches nothing that is guarded
        elif domain == "script" and deed not in ("turn_on", "turn_off", "toggle", "reload"):
            contents.members.append((service, ""))
        elif "{" not in service and domain != "remote" and (ids := self._targets(step, domain)):
            contents.members += [(each, deed) for each in ids]
        else:
            written = json.dumps(step, default=str)
            named = {*re.findall(r"\w+\.\w+", written)} & self.home.layout.devices.keys()
            contents.members += [(e, "") for e in sorted(named) if not e.startswith("remote.")]
            data = step["data"] if isinstance(step.get("data"), dict) else {}
            topic = data.get("topic") or data.get("device")  # of an MQTT message, or a remote
            contents.hidden.append(service if "{" in service else str(topic or deed or service))

    def _targets(self, step: dict[str, Any], domain: str) -> list[str]:
        """Where a template chooses them, every entity of the domain."""
        places = [step.get(key, {}) for key in ("target", "data", "data_template")]
        given = {k: e[k] for e in (step, *places) if isinstance(e, dict) for k in TARGETS if k in e}
        every = self.home.layout.devices.keys()
        domains = {*SWITCHED, "light"} if domain == "homeassistant" else {domain}
        of_domain = [each for each in every if each.partition(".")[0] in domains]
        named = _listed(step.get("scene") or given.pop("entity_id", None))
        if "{" in "".join([*named, *map(str, given.values())]) or "all" in named:
            return of_domain
        has_no_id = any("." not in each for each in named)  # a device's action has the registry's
        if any(isinstance(each, str) for each in places) or (has_no_id and not given):
            return of_domain
        named = [each for each in named if "." in each]
        try:
            all_of_them = {"primary_entities_only": False} if has_no_id else {}
            found = given and self.socket.ask("extract_from_target", target=given, **all_of_them)
        except HomeRefused:  # as an older Home Assistant does
            return of_domain
        referenced = (found or {}).get("referenced_entities", ())
        return named + [each for each in referenced if each in of_domain]


def _secures(id: str, deed: str) -> bool:
    return bool(re.fullmatch(SECURING.get(id.partition(".")[0], "-"), deed))


def _strictest(things: Iterable[Thing]) -> tuple[Thing, ...]:
    return tuple({each.id: each for each in sorted(things, key=lambda e: e.guard)}.values())


def _steps_in(part: Any) -> Iterator[dict[str, Any]]:
    """Those that act, in every branch and loop."""
    if isinstance(part, dict) and _service_of(part):
        yield part
    elif isinstance(part, dict):
        for key in part.keys() - NO_STEPS - {"fields", "triggers", "trigger", "condition"}:
            yield from _steps_in(part[key])
    elif isinstance(part, list):
        for each in part:
            yield from _steps_in(each)


def _service_of(step: dict[str, Any]) -> str:
    """Empty for what is no step, or one that only waits or chooses."""
    if "device_id" in step and "domain" in step and "condition" not in step:
        return f"{step['domain']}.{step.get('type')}"
    if "use_blueprint" in step:
        return "blueprint"
    if isinstance(step.get("scene"), str):
        return "scene.turn_on"
    if isinstance(step.get("event"), str):
        return f"event.{step['event']}"
    names = (step.get(key) for key in ("action", "service", "service_template"))
    return next((each.strip() for each in names if isinstance(each, str)), "")


def _listed(ids: Any) -> list[str]:
    ids = ids.split(",") if isinstance(ids, str) else ids or ()
    return [str(each).strip().lower() for each in ids]


def _state_in(wanted: Any) -> str:
    return str((wanted.get("state") if isinstance(wanted, dict) else wanted) or "")
