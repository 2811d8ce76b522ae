"""How each setting is shown on the page. No secret is."""

import os
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from pydantic import SecretStr

from hey_reachy.core.addresses import Address
from hey_reachy.core.chosen import ChosenSettings
from hey_reachy.core.redaction import without_secrets
from hey_reachy.core.settings import AllSettings, is_a_path

# These say which robot this is, and who may open the page.
FIXED = ("REACHY_HOST", "ROBOT_NAME", "UI", "UI_HOST", "UI_PORT", "UI_TOKEN")


@dataclass(frozen=True)
class Shown:
    value: str
    """As it was given. Empty where the default holds, and for a secret."""
    in_force: str
    choices: list[str]
    is_secret: bool
    lock: Literal["", "overridden", "fixed"]


def listing(settings: AllSettings, chosen: ChosenSettings) -> dict[str, Shown]:
    shown = {}
    for kind, each in settings.by_kind.items():
        for field, value in each:
            name, annotation = field.upper(), kind.model_fields[field].annotation
            is_secret = SecretStr in get_args(annotation)
            is_overridden = chosen.is_overridden(name) or field in settings.flags
            is_fixed = name in FIXED or is_a_path(annotation)
            shown[name] = Shown(
                "" if is_secret else without_secrets(os.environ.get(name, "")),
                _text_of(value),
                _choices(annotation),
                is_secret,
                "overridden" if is_overridden else "fixed" if is_fixed else "",
            )
    return shown


def _choices(annotation: Any) -> list[str]:
    if annotation is bool:
        return ["on", "off"]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for each in get_args(annotation) for choice in _choices(each)]


def _text_of(value: object) -> str:
    match value:
        case SecretStr():
            return "set, and kept secret"
        case Address():
            return without_secrets(value.url)
        case float():
            return f"{value:g}"
        case tuple():
            return ", ".join(map(str, value))
        case bool():
            return "on" if value else "off"
    return "" if value is None else without_secrets(str(value))
