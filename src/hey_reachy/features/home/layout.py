"""What is in the home: the entities that are exposed to Assist, and no others."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from hey_reachy.features.home.client import Socket
from hey_reachy.features.home.terms import Terms, listed_as, terms_of
from hey_reachy.language.locale import skill_table


@dataclass(frozen=True)
class Place:
    """An area or a floor."""

    name: str
    names: tuple[Terms, ...]
    """With its aliases."""


@dataclass(frozen=True, eq=False)
class Entity:
    id: str
    name: str
    names: tuple[Terms, ...]
    attributes: Mapping[str, Any]
    """As they were when the layout was read. Only what it can do is taken from them."""
    area: Place | None = None
    floor: Place | None = None

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]

    @cached_property
    def kinds(self) -> frozenset[str]:
        """Its domain, and that with its class, as in "cover.garage"."""
        return frozenset(
            {self.domain, f"{self.domain}.{self.attributes.get('device_class') or 'plain'}"}
        )

    @cached_property
    def kind_terms(self) -> frozenset[str]:
        keys = (key for key in skill_table("home")["kinds"] if self.kinds & {*key.split()})
        return frozenset(term for key in keys for term in listed_as("kinds", key).all)

    @cached_property
    def place_terms(self) -> frozenset[str]:
        places = filter(None, (self.area, self.floor))
        return frozenset(term for place in places for name in place.names for term in name)


@dataclass(frozen=True)
class Layout:
    entities: tuple[Entity, ...] = ()
    places: tuple[Place, ...] = ()
    room: Place | None = None
    """Where the robot is."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for name in self._names() for term in name)

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        """Terms that stand side by side in a name. So the "blue" of "blue room" is no colour."""
        return frozenset(pair for name in self._names() for pair in pairwise(name))

    def _names(self) -> Iterable[Terms]:
        named: tuple[Entity | Place, ...] = (*self.entities, *self.places)
        return (name for each in named for name in each.names)


def read_layout(socket: Socket, room: str, robot_name: str) -> Layout:
    """With no `room`, the robot is where Home Assistant has the device of its name."""
    exposed = socket.ask("homeassistant/expose_entity/list")["exposed_entities"]
    states = [
        s for s in socket.ask("get_states") if exposed.get(s["entity_id"], {}).get("conversation")
    ]
    entries = socket.ask(
        "config/entity_registry/get_entries", entity_ids=[s["entity_id"] for s in states]
    )
    devices = {each["id"]: each for each in socket.ask("config/device_registry/list")}
    floors = {each["floor_id"]: _place(each) for each in socket.ask("config/floor_registry/list")}
    listed = socket.ask("config/area_registry/list")
    areas = {each["area_id"]: _place(each) for each in listed}
    floor_of = {each["area_id"]: floors.get(each["floor_id"]) for each in listed}

    def entity(state: dict[str, Any]) -> Entity:
        entry = entries.get(state["entity_id"]) or {}
        area = entry.get("area_id") or devices.get(entry.get("device_id"), {}).get("area_id")
        name = str(state["attributes"].get("friendly_name") or state["entity_id"].partition(".")[2])
        names = _names(name, entry.get("aliases"))
        return Entity(
            state["entity_id"],
            name,
            names,
            state["attributes"],
            areas.get(area),
            floor_of.get(area),
        )

    own = (
        e["area_id"] for e in devices.values() if terms_of(e["name"] or "") == terms_of(robot_name)
    )
    named = (area for area in areas.values() if terms_of(room) in area.names)
    here = next(named, None) if room else next(filter(None, map(areas.get, own)), None)
    return Layout(tuple(map(entity, states)), (*areas.values(), *floors.values()), here)


def _place(entry: dict[str, Any]) -> Place:
    return Place(entry["name"], _names(entry["name"], entry.get("aliases")))


def _names(name: str, aliases: Iterable[str | None] | None) -> tuple[Terms, ...]:
    return tuple(dict.fromkeys(filter(None, map(terms_of, filter(None, [name, *(aliases or ())])))))
