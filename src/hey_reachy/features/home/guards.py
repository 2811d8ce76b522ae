"""What one entity needs before it is operated: by its class, its name's meaning and its device."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from hey_reachy.features.home.layout import Device, Entity, kinds_of, name_of
from hey_reachy.language.classifier import Classifier, letter_features
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.skills.deed import Guard, Thing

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
