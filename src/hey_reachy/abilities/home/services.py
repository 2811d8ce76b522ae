"""The service that carries an action out on one entity."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from hey_reachy.links.home_assistant.layout import Entity, opening_key, terms_of, words_for
from hey_reachy.words.amounts import fraction_of
from hey_reachy.words.wording import number_of

Action = Literal[
    "on", "off", "open", "close", "lock", "unlock", "start", "stop", "pause", "play", "next",
    "previous", "mute", "unmute", "dock", "arm", "disarm", "up", "down", "set", "press",
]  # fmt: skip

_SWITCHED = {"on": "turn_on", "start": "turn_on", "off": "turn_off", "stop": "turn_off"}
_ARMED = {"arm": "turn_on", "disarm": "turn_off"}  # a home-made alarm may be a plain switch
_RUN = {"on": "turn_on", "start": "turn_on", "play": "turn_on"}
SERVICES: dict[str, dict[str, str]] = {
    **dict.fromkeys(("light", "fan", "climate", "humidifier", "water_heater", "group"), _SWITCHED),
    **dict.fromkeys(("switch", "input_boolean"), _SWITCHED | _ARMED),
    **dict.fromkeys(("button", "input_button"), dict.fromkeys(("press", "on", "start"), "press")),
    "lawn_mower": {
        **dict.fromkeys(("start", "on", "play"), "start_mowing"),
        **dict.fromkeys(("dock", "off", "stop"), "dock"),
        "pause": "pause",
    },
    "scene": _RUN,
    "script": _RUN | {"stop": "turn_off"},
    "lock": {"lock": "lock", "unlock": "unlock", "open": "open"},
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
# The bit of `supported_features` that a service needs.
FEATURES = {
    "alarm_control_panel": {"alarm_arm_away": 2},
    "climate": {"set_temperature": 1 | 2, "turn_off": 128, "turn_on": 256},
    "cover": {"open_cover": 1, "close_cover": 2, "set_cover_position": 4, "stop_cover": 8},
    "fan": {"set_percentage": 1},
    "lawn_mower": {"start_mowing": 1, "pause": 2, "dock": 4},
    "lock": {"open": 1},
    "media_player": {
        "media_pause": 1,
        "volume_set": 4,
        "volume_mute": 8,
        "media_previous_track": 16,
        "media_next_track": 32,
        "turn_on": 128,
        "turn_off": 256,
        "media_play": 16384,
    },
    "vacuum": {"pause": 4, "return_to_base": 16, "start": 8192},
    "valve": {"open_valve": 1, "close_valve": 2, "set_valve_position": 4},
    "water_heater": {"set_temperature": 1, "turn_on": 8, "turn_off": 8},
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
    is_fahrenheit: bool | None = None
    """None where no scale was named."""

    @classmethod
    def of(cls, text: str) -> Self | None:
        """None for words that are no value. No words are the empty value."""
        terms = terms_of(text)
        if 0 < (share := fraction_of(text) or 0) < 1:
            return cls(round(100 * share), "percent")
        if terms and (number := number_of(terms[0])) is not None:
            unit = "kelvin" if number >= LEAST_KELVIN else " ".join(terms[1:2])
            scales = (e for e in ("celsius", "fahrenheit") if words_for(e).found_in(terms[1:]))
            if scale := next(scales, ""):
                return cls(number, "degree", is_fahrenheit=scale == "fahrenheit")
            return cls(number, unit)
        for table in ("levels", "colours", "modes"):
            key, length = opening_key(table, terms)
            if length and length == len(terms):
                if key.isdigit():
                    return cls(int(key), "percent" if table == "levels" else "kelvin")
                return cls(colour=key) if table == "colours" else cls(mode=key)
        return None if terms else cls()

    def in_scale(self, *, is_fahrenheit: bool, is_a_step: bool) -> Self:
        """To the whole degree Fahrenheit, or the half degree Celsius, that thermostats take."""
        if self.number is None or self.is_fahrenheit in (None, is_fahrenheit):
            return self
        zero = 0 if is_a_step else 32
        if is_fahrenheit:
            return replace(self, number=round(self.number * 1.8 + zero))
        return replace(self, number=round((self.number - zero) / 0.9) / 2)


@dataclass(frozen=True)
class Service:
    name: str
    data: dict[str, Any] = field(default_factory=dict)


def service_for(
    entity: Entity, now: Mapping[str, Any], action: str, value: Value
) -> Service | None:
    """None if it cannot do that. `now` holds its attributes."""
    service, features = _service_for(entity, now, action, value), now.get("supported_features")
    needed = service and FEATURES.get(entity.domain, {}).get(service.name)
    return None if needed and isinstance(features, int) and not features & needed else service


def _service_for(
    entity: Entity, now: Mapping[str, Any], action: str, value: Value
) -> Service | None:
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
    if domain in ("climate", "water_heater"):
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
    if not 0 <= percent <= 100:
        return None
    return Service(name, {key: percent / 100 if full == 1 else round(percent)})


def _for_climate(now: Mapping[str, Any], action: str, value: Value) -> Service | None:
    if value.mode:
        modes = (each for each in value.mode.split() if each in now.get("hvac_modes", ()))
        return next((Service("set_hvac_mode", {"hvac_mode": each}) for each in modes), None)
    degrees = STEP_DEGREES if value.number is None else value.number
    ends = ("target_temp_low", "target_temp_high")
    has_two = now.get("temperature") is None and all(now.get(key) is not None for key in ends)
    present = sum(now[key] for key in ends) / 2 if has_two else now.get("temperature")
    if value.unit == "percent" or (action != "set" and present is None):
        return None
    if action != "set":
        degrees = (present or 0) + (degrees if action == "up" else -degrees)
    if has_two:  # it heats below one and cools above the other, so both move, by as much
        return Service("set_temperature", {e: now[e] + degrees - (present or 0) for e in ends})
    return Service("set_temperature", {"temperature": degrees})
