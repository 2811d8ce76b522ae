"""Finds the files that a feature's folder may hold. None is imported until it is wanted."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from hey_reachy.core.parts import Parts
from hey_reachy.core.settings import AllSettings, Settings, WrongSetting
from hey_reachy.features import FEATURES
from hey_reachy.launcher.setup import Setup

if TYPE_CHECKING:
    from hey_reachy.skills.skill import Traits


def modules_named(file: str, features: Sequence[str] = FEATURES) -> Iterator[ModuleType]:
    names = (f"{__package__}.{feature}.{file}" for feature in features)
    return (import_module(name) for name in names if find_spec(name))


def classes_in(file: str, features: Sequence[str] = FEATURES) -> Iterator[Any]:
    """Those that are named for the file, as TimerSkills is in skills.py."""
    for module in modules_named(file, features):
        for name, kind in vars(module).items():
            if name.endswith(file.title()) and kind.__module__ == module.__name__:
                yield kind


def files_named(file: str) -> dict[str, Path]:
    paths = {feature: Path(__file__).with_name(feature) / file for feature in FEATURES}
    return {feature: path for feature, path in paths.items() if path.is_file()}


def load_settings(**flags: Any) -> AllSettings:
    settings = AllSettings([Settings, *classes_in("settings")], **flags)
    try:
        for each in settings.by_kind.values():
            each.check_beside(settings)
    except ValueError as error:
        raise WrongSetting(error) from None
    return settings


def setup_steps(parts: Parts, *, with_vision: bool) -> Setup:
    """What every feature wants fetched. The `parts` are the settings, Assets and Children."""
    parts = parts.beside(setup := Setup(with_vision=with_vision))
    for file in modules_named("setup"):
        parts.call(file.set_up)
    return setup


def built_in_traits() -> dict[str, "Traits"]:
    """For code that needs to know of the skills, and has no running features."""
    from hey_reachy.skills.toolbox import declared_in  # it loads Strands

    return {name: traits for group in classes_in("skills") for name, traits in declared_in(group)}
