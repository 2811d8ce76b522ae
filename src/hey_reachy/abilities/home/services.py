"""The service that carries an action out on one entity."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, NamedTuple, Self

from hey_reachy.links.home_assistant.layout import Entity, opening_key, terms_of, words_for
from hey_reachy.words.amounts import fraction_of
from hey_reachy.words.wording import number_of

Action = Literal[
    "on", "off", "open", "close", "lock", "unlock", "start", "stop", "pause", "play", "next",
    "previous", "mute", "unmute", "dock", "arm", "disarm", "up", "down", "set", "press",
]  # fmt: skip


class Offer(NamedTuple):
    """One of Home Assistant's services. The texts are lists, with spaces between."""

    domains: str
    service: str
    actions: str = ""
    """Those that it carries out with no value."""
    arrived: str = ""
    """The states in which it then has nothing left to do. Empty where the state shows nothing."""
    feature: int = 0
    """The bit of `supported_features` that it needs."""


OFFERS = (
    Offer("light fan humidifier group", "turn_on", "on start", "on"),
    Offer("light fan humidifier group", "turn_off", "off stop", "off standby"),
    Offer("fan", "set_percentage", feature=1),
    # A home-made alarm may be a plain switch.
    Offer("switch input_boolean", "turn_on", "on start arm", "on"),
    Offer("switch input_boolean", "turn_off", "off stop disarm", "off standby"),
    Offer("button input_button", "press", "press on start"),
    Offer("scene script", "turn_on", "on start play"),
    Offer("script", "turn_off", "stop"),
    Offer("climate", "turn_on", "on start", "on", 256),
    Offer("climate", "turn_off", "off stop", "off standby", 128),
    Offer("climate", "set_temperature", feature=1 | 2),
    Offer("water_heater", "turn_on", "on start", "on", 8),
    Offer("water_heater", "turn_off", "off stop", "off standby", 8),
    Offer("water_heater", "set_temperature", feature=1),
    Offer("lock", "lock", "lock", "locked"),
    Offer("lock", "unlock", "unlock", "unlocked"),
    Offer("lock", "open", "open", "open", 1),
    Offer("alarm_control_panel", "alarm_arm_away", "arm", "armed_away", 2),
    Offer("alarm_control_panel", "alarm_disarm", "disarm", "disarmed"),
    Offer("cover", "open_cover", "open up", "open", 1),
    Offer("cover", "close_cover", "close down", "closed", 2),
    Offer("cover", "set_cover_position", feature=4),
    Offer("cover", "stop_cover", "stop", feature=8),
    Offer("valve", "open_valve", "open on start", "open", 1),
    Offer("valve", "close_valve", "close off stop", "closed", 2),
    Offer("valve", "set_valve_position", feature=4),
    Offer("lawn_mower", "start_mowing", "start on play", "mowing", 1),
    Offer("lawn_mower", "pause", "pause", "paused", 2),
    Offer("lawn_mower", "dock", "dock off stop", "docked returning", 4),
    Offer("vacuum", "start", "start on play", "cleaning", 8192),
    Offer("vacuum", "pause", "pause", "paused", 4),
    Offer("vacuum", "return_to_base", "dock off stop", "docked returning", 16),
    Offer("media_player", "turn_on", "on", "on", 128),
    Offer("media_player", "turn_off", "off", "off standby", 256),
    Offer("media_player", "media_play", "play start", "playing", 16384),
    Offer("media_player", "media_pause", "pause stop", "paused idle off", 1),
    Offer("media_player", "media_previous_track", "previous", feature=16),
    Offer("media_player", "media_next_track", "next", feature=32),
    Offer("media_player", "volume_set", feature=4),
    Offer("media_player", "volume_mute", feature=8),
)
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
    arrived: str = ""
    """As in an Offer, for one that has no data."""


@cache
def offers_of(domain: str) -> list[Offer]:
    return [each for each in OFFERS if domain in each.domains.split()]


def service_for(
    entity: Entity, now: Mapping[str, Any], action: str, value: Value
) -> Service | None:
    """None if it cannot do that. `now` holds its attributes."""
    service, features = _service_for(entity, now, action, value), now.get("supported_features")
    needed = sum(
        e.feature for e in offers_of(entity.domain) if service and e.service == service.name
    )
    return None if needed and isinstance(features, int) and not features & needed else service


def _service_for(
    entity: Entity, now: Mapping[str, Any], action: str, value: Value
) -> Service | None:
    domain = entity.domain
    if action in ("mute", "unmute") and domain == "media_player":
        return Service("volume_mute", {"is_volume_muted": action == "mute"})
    for offer in offers_of(domain):
        if action in offer.actions.split() and value == Value():
            return Service(offer.service, arrived=offer.arrived)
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
