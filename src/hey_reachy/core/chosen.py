"""The settings that the owner has chosen on the page. The environment and .env win over them.

They are put into the environment, where every setting is read and child processes inherit it.
"""

import logging
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hey_reachy.core.errors import UsageError
from hey_reachy.core.settings import Settings
from hey_reachy.core.storage import Document

log = logging.getLogger(__name__)

FILE = "settings.v1.json"
MARK = "HEY_REACHY_CHOSEN"  # lists the variables that came from the page


class Chosen(BaseModel):
    version: Literal[1] = 1
    values: dict[str, str] = {}
    is_set_up: bool = False
    """Whether the owner has been through the page's first steps."""


class Changed(frozenset[str]):
    """The names of the settings that the owner is about to change."""


class ChosenSettings:
    def __init__(self, folder: Path, kinds: Iterable[type[Settings]]) -> None:
        self.document = Document(folder / FILE, Chosen)
        self._spellings = {
            name.upper(): [
                str(each).upper() for each in getattr(field.validation_alias, "choices", [name])
            ]
            for kind in kinds
            for name, field in kind.model_fields.items()
        }

    def is_overridden(self, name: str) -> bool:
        is_set = any(os.environ.get(each) for each in self._spellings[name])
        return is_set and name not in _marked()

    def apply(self, values: Mapping[str, str]) -> None:
        """In place of those that were applied before. Nothing is stored."""
        _forget(_marked())
        free = {
            k: v for k, v in values.items() if k in self._spellings and not self.is_overridden(k)
        }
        os.environ.update(free | {MARK: " ".join(free)})


def start_in_any_case(start: Callable[[], None]) -> None:
    """The page is the place where its settings are mended, so none of them may keep it closed."""
    try:
        start()
    except UsageError as error:
        # One that switches a part off, such as the camera, stays unless it is the cause.
        causes = [name for name in _marked() if name in str(error)] or [
            name for name in _marked() if os.environ[name].lower() not in ("none", "0", "false")
        ]
        if not causes:
            raise
        log.warning("%s This start leaves out the page's %s.", error, ", ".join(causes))
        _forget(causes)
        start_in_any_case(start)  # each time with fewer, so it ends


def _forget(names: list[str]) -> None:
    """Takes them out of the environment."""
    os.environ[MARK] = " ".join(each for each in _marked() if each not in names)
    for name in names:
        os.environ.pop(name, None)


def _marked() -> list[str]:
    return os.environ.get(MARK, "").split()
