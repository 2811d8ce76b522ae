"""What is in the home: the entities that are exposed to Assist, and no others."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import Any

from hey_reachy.links.home_assistant.client import Socket
from hey_reachy.words.locale import Phrases, table
from hey_reachy.words.wording import plain_words

Terms = tuple[str, ...]
RUN_BY_NAME = ("scene", "script")


def _vocabulary() -> dict[str, Any]:
    return table("home_terms")


def singular(word: str) -> str:
    word = word.removesuffix("'s")
    if word in _vocabulary()["never_plural"].split() or len(word) < 3:
        return word
    if word.endswith(("ches", "shes", "xes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith("ss") else word


@lru_cache(maxsize=8192)
def terms_of(text: str, kept: frozenset[str] = frozenset()) -> Terms:
    """`kept` are the synonyms that stay as they are."""
    words, terms = _bare_words(text), list[str]()
    said_as, usual = _synonyms()
    while words:
        length = said_as.length_at(words) or 1
        phrase = " ".join(words[:length])
        terms += (phrase if phrase in kept else usual.get(phrase, phrase)).split()
        words = words[length:]
    return tuple(terms)


def told_apart_by(names: Iterable[str]) -> frozenset[str]:
    """The synonyms that must be kept, as in a home that has both a lounge and a living room."""
    forms = defaultdict[Terms, set[str]](set)
    for name in names:
        forms[terms_of(name)].add(f" {' '.join(_bare_words(name))} ")
    alike = [form for each in forms.values() if len(each) > 1 for form in each]
    return frozenset(each for each in _synonyms()[1] if any(f" {each} " in form for form in alike))


def without_articles(terms: Terms) -> Terms:
    """Or a script named "Open the gate" would make "the" a part of every name."""
    return tuple(words_for("no_part_of_a_name").removed_from(terms))


def _bare_words(text: str) -> list[str]:
    """With no accents, which a recogniser leaves out."""
    letters = unicodedata.normalize("NFD", text.replace("_", " "))
    bare = "".join(each for each in letters if not unicodedata.combining(each))
    return [singular(word) for word in plain_words(bare)]


@cache
def listed_as(section: str, key: str) -> Phrases:
    """One of the locale's lists for the home, in terms."""
    phrases = _vocabulary()[section][key].split(",")
    return Phrases(",".join(" ".join(terms_of(each)) for each in phrases))


@cache
def kind_terms() -> frozenset[str]:
    return frozenset(t for key in _vocabulary()["kinds"] for t in listed_as("kinds", key).all)


def words_for(key: str) -> Phrases:
    return listed_as("phrases", key)


def opening_key(section: str, terms: Terms) -> tuple[str, int]:
    """The list of that section whose phrase opens them, and its length. 0 if there is none."""
    lengths = ((key, listed_as(section, key).length_at(terms)) for key in _vocabulary()[section])
    return max(lengths, key=lambda each: each[1])


@cache
def _synonyms() -> tuple[Phrases, dict[str, str]]:
    groups = _vocabulary()["synonyms"].items()
    usual = {phrase: term for term, others in groups for phrase in Phrases(others).all}
    return Phrases(",".join(usual)), usual


@dataclass(frozen=True)
class Place:
    """An area or a floor."""

    name: str
    names: tuple[Terms, ...]
    """With its aliases."""


@dataclass(frozen=True)
class Device:
    names: tuple[str, ...] = ()
    """With that of the device which it is a part of."""
    kinds: set[str] = field(default_factory=set)
    """Of all its entities."""


@dataclass(frozen=True, eq=False)
class Entity:
    id: str
    name: str
    names: tuple[Terms, ...]
    attributes: Mapping[str, Any]
    """As they were when the layout was read. Only what it can do is taken from them."""
    area: Place | None = None
    floor: Place | None = None
    aliases: tuple[str, ...] = ()

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]

    def can(self, feature: int) -> bool:
        """`feature` is a bit of `supported_features`."""
        return bool(self.attributes.get("supported_features", 0) & feature)

    @cached_property
    def kinds(self) -> frozenset[str]:
        return kinds_of(self.id, self.attributes)

    @cached_property
    def kind_terms(self) -> frozenset[str]:
        keys = (key for key in _vocabulary()["kinds"] if self.kinds & {*key.split()})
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
    devices: Mapping[str, Device] = field(default_factory=dict)
    """Of every entity, by its id. One that is not exposed may still be reached through a script."""
    is_in_fahrenheit: bool = False
    kept_synonyms: frozenset[str] = frozenset()

    def terms_of(self, text: str) -> Terms:
        return terms_of(text, self.kept_synonyms)

    def shared(self, domain: str) -> list[str]:
        """For a kind that is not exposed at first: the ids that are, or all while none is."""
        exposed = [each.id for each in self.entities if each.domain == domain]
        return exposed or [id for id in self.devices if id.startswith(f"{domain}.")]

    def scenes_named(self, name: Terms) -> list[Entity]:
        """Scripts count too."""
        return [each for each in self.entities if each.domain in RUN_BY_NAME and name in each.names]

    @property
    def written_names(self) -> list[str]:
        """Places come first, and then what is in the robot's room."""
        nearest = sorted(self.entities, key=lambda e: (e.area != self.room, "sensor" in e.domain))
        return [*(each.name for each in self.places), *(each.name for each in nearest)]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for name in self.names for term in name)

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        """Terms that stand side by side in a name. So the "blue" of "blue room" is no colour."""
        return frozenset(pair for name in self.names for pair in pairwise(name))

    @cached_property
    def place_names(self) -> frozenset[Terms]:
        return frozenset(name for each in self.places for name in each.names)

    @cached_property
    def names(self) -> frozenset[Terms]:
        named: tuple[Entity | Place, ...] = (*self.entities, *self.places)
        return frozenset(name for each in named for name in each.names)


def kinds_of(id: str, attributes: Mapping[str, Any]) -> frozenset[str]:
    """An entity's domain, and that with its class, as in "cover.garage"."""
    domain = id.partition(".")[0]
    return frozenset({domain, f"{domain}.{attributes.get('device_class') or 'plain'}"})


def name_of(id: str, attributes: Mapping[str, Any]) -> str:
    return str(attributes.get("friendly_name") or id.partition(".")[2].replace("_", " "))


def read_layout(socket: Socket, room: str, robot_name: str) -> Layout:
    """With no `room`, the robot is where Home Assistant has the device of its name."""
    exposed = socket.ask("homeassistant/expose_entity/list")["exposed_entities"]
    every = {each["entity_id"]: each["attributes"] for each in socket.ask("get_states")}
    ids = [id for id in every if exposed.get(id, {}).get("conversation")]
    entries = socket.ask("config/entity_registry/get_entries", entity_ids=ids)
    entries = {id: {**(entries.get(id) or {}), "name": name_of(id, every[id])} for id in ids}
    devices = {each["id"]: each for each in socket.ask("config/device_registry/list")}
    floors = {each["floor_id"]: each for each in socket.ask("config/floor_registry/list")}
    areas = {each["area_id"]: each for each in socket.ask("config/area_registry/list")}
    named = (*entries.values(), *areas.values(), *floors.values())
    kept = told_apart_by(name for each in named for name in _written(each))

    def names(entry: dict[str, Any]) -> tuple[Terms, ...]:
        said = (without_articles(terms_of(name, kept)) for name in _written(entry))
        return tuple(dict.fromkeys(filter(None, said)))

    floor_places = {id: Place(each["name"], names(each)) for id, each in floors.items()}
    places = {id: Place(each["name"], names(each)) for id, each in areas.items()}

    def entity(id: str, entry: dict[str, Any]) -> Entity:
        owners = (entry, *_with_parent(devices, entry.get("device_id")))
        area = next(filter(None, (each.get("area_id") for each in owners)), None)
        floor = floor_places.get(areas.get(area, {}).get("floor_id"))
        aliases = _written(entry)[1:]
        return Entity(id, entry["name"], names(entry), every[id], places.get(area), floor, aliases)

    robot, room_terms = terms_of(robot_name), without_articles(terms_of(room, kept))
    own = (each["area_id"] for each in devices.values() if terms_of(each["name"] or "") == robot)
    called_so = (area for area in places.values() if room_terms in area.names)
    return Layout(
        tuple(entity(*each) for each in entries.items()),
        (*places.values(), *floor_places.values()),
        next(called_so, None) if room else next(filter(None, map(places.get, own)), None),
        _devices_of(socket, every, devices),
        socket.ask("get_config")["unit_system"]["temperature"].endswith("F"),
        kept,
    )


def _devices_of(socket: Socket, every: dict[str, Any], listed: dict[str, Any]) -> dict[str, Device]:
    devices = {}
    for id in listed:
        names = (e.get("name_by_user") or e["name"] or "" for e in _with_parent(listed, id))
        devices[id] = Device(tuple(names))
    found = dict.fromkeys(every, Device())
    for each in socket.ask("config/entity_registry/list_for_display")["entities"]:
        if (id := each["ei"]) in every and (device := devices.get(each.get("di"))):
            found[id] = device
            device.kinds.update(kinds_of(id, every[id]))
    return found


def _with_parent(devices: dict[str, Any], id: str | None) -> list[dict[str, Any]]:
    """A relay's channel is a device of its own, and is where the relay is."""
    own = devices.get(id or "", {})
    return list(filter(None, (own, devices.get(own.get("parent_device_id")))))


def _written(entry: dict[str, Any]) -> tuple[str, ...]:
    return entry["name"], *filter(None, entry.get("aliases") or ())
