"""The service that carries an action out on one entity."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from hey_reachy.features.home.layout import Entity
from hey_reachy.features.home.terms import key_at, terms_of, words_for
from hey_reachy.language.wording import number_of

Action = Literal[
    "on", "off", "open", "close", "lock", "unlock", "start", "stop", "pause", "play", "next",
    "previous", "mute", "unmute", "dock", "arm", "disarm", "up", "down", "set",
]  # fmt: skip

_SWITCHED = {"on": "turn_on", "start": "turn_on", "off": "turn_off", "stop": "turn_off"}
_RUN = {"on": "turn_on", "start": "turn_on", "play": "turn_on"}
SERVICES: dict[str, dict[str, str]] = {
    **dict.fromkeys(
        ("light", "switch", "fan", "input_boolean", "climate", "humidifier"), _SWITCHED
    ),
    "scene": _RUN,
    "script": _RUN | {"stop": "turn_off"},
    "lock": {"lock": "lock", "unlock": "unlock"},
    "alarm_control_panel": {"arm": "alarm_arm_away", "disarm": "alarm_disarm"},
    "cover": {
        **dict.fromkeys(("open", "up"), "open_cover"),
        **dict.fromkeys(("close", "down"), "close_cover"),
        "stop": "stop_cover",
    },
    "valve": {
        **dict.fromkeys(("open", "on", "start"), "open_valve"),
        **dict.fromkeys(("close", "off", "stop"), "close_valve"),
    },
    "vacuum": {
        **dict.fromkeys(("start", "on", "play"), "start"),
        **dict.fromkeys(("dock", "off", "stop"), "return_to_base"),
        "pause": "pause",
    },
    "media_player": {
        **dict.fromkeys(("play", "start"), "media_play"),
        **dict.fromkeys(("pause", "stop"), "media_pause"),
        "on": "turn_on",
        "off": "turn_off",
        "next": "media_next_track",
        "previous": "media_previous_track",
    },
}
# For each domain: the attribute of its level, what that is at 100%, its service and its field.
LEVELS = {
    "light": ("brightness", 255, "turn_on", "brightness_pct"),
    "fan": ("percentage", 100, "set_percentage", "percentage"),
    "cover": ("current_position", 100, "set_cover_position", "position"),
    "valve": ("current_position", 100, "set_valve_position", "position"),
    "media_player": ("volume_level", 1, "volume_set", "volume_level"),
    "humidifier": ("humidity", 100, "set_humidity", "humidity"),
}
STEP_PERCENT, STEP_DEGREES = {"media_player": 10}, 1
USUAL_STEP_PERCENT = 25
LEAST_KELVIN = 1000


@dataclass(frozen=True)
class Value:
    number: float | None = None
    unit: str = ""
    colour: str = ""
    mode: str = ""

    @classmethod
    def of(cls, text: str) -> Self | None:
        """None for words that are no value. No words are the empty value."""
        terms = terms_of(text)
        if terms and (number := number_of(terms[0])) is not None:
            unit = "kelvin" if number >= LEAST_KELVIN else " ".join(terms[1:2])
            return cls(number, "degree" if unit in words_for("degrees") else unit)
        for table in ("levels", "colours", "modes"):
            key, length = key_at(table, terms, 0)
            if length and length == len(terms) and key.isdigit():
                return cls(int(key), "percent" if table == "levels" else "kelvin")
            if length and length == len(terms):
                return cls(colour=key) if table == "colours" else cls(mode=key)
        return None if terms else cls()


@dataclass(frozen=True)
class Service:
    name: str
    data: dict[str, Any] = field(default_factory=dict)


def service_for(
    entity: Entity, now: Mapping[str, Any], action: str, value: Value
) -> Service | None:
    """None if it cannot do that. `now` holds its attributes."""
    domain = entity.domain
    if action in ("mute", "unmute") and domain == "media_player":
        return Service("volume_mute", {"is_volume_muted": action == "mute"})
    if value == Value() and (name := SERVICES.get(domain, {}).get(action)):
        return Service(name)
    if action not in ("set", "up", "down") or (action == "set" and value == Value()):
        return None
    if value.colour or value.unit == "kelvin":
        data = {"color_name": value.colour} if value.colour else {"color_temp_kelvin": value.number}
        modes = {*now.get("supported_color_modes", ())} - {"onoff", "brightness"}
        is_able = domain == "light" and modes - ({"color_temp"} if value.colour else set())
        return Service("turn_on", data) if is_able else None
    if domain == "climate":
        return _for_climate(now, action, value)
    if domain not in LEVELS or value.mode or value.unit == "degree":
        return None
    if [*now.get("supported_color_modes", ())] == ["onoff"]:
        return None
    attribute, full, name, key = LEVELS[domain]
    percent = STEP_PERCENT.get(domain, USUAL_STEP_PERCENT) if value.number is None else value.number
    if action != "set":
        percent = 100 * (now.get(attribute) or 0) / full + (percent if action == "up" else -percent)
        least = domain == "light" and bool(now.get(attribute))  # dimming leaves a light on
        percent = min(max(percent, least), 100)
    return (
        Service(name, {key: percent / 100 if full == 1 else round(percent)})
        if 0 <= percent <= 100
        else None
    )


def _for_climate(now: Mapping[str, Any], action: str, value: Value) -> Service | None:
    if value.mode:
        modes = (each for each in value.mode.split() if each in now.get("hvac_modes", ()))
        return next((Service("set_hvac_mode", {"hvac_mode": each}) for each in modes), None)
    degrees = STEP_DEGREES if value.number is None else value.number
    if value.unit == "percent" or (action != "set" and now.get("temperature") is None):
        return None
    if action != "set":
        degrees = now["temperature"] + (degrees if action == "up" else -degrees)
    return Service("set_temperature", {"temperature": degrees})


def lets_people_in(entity: Entity, service: Service) -> bool:
    """A garage door may also be a switch or a script, which only its name gives away."""
    if service.name in ("unlock", "alarm_disarm"):
        return True
    is_named_so = any(words_for("ways_in").found_in(name) for name in entity.names)
    if entity.domain == "cover":
        is_a_way_in = entity.kinds & {"cover.garage", "cover.gate", "cover.door"} or (
            is_named_so and "cover.plain" in entity.kinds
        )
        return bool(is_a_way_in) and service.name not in ("close_cover", "stop_cover")
    is_a_light = any(words_for("lights").found_in(name) for name in entity.names)
    return entity.domain in ("switch", "script", "scene") and is_named_so and not is_a_light
