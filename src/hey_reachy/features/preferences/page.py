"""The page's routes for settings."""

import threading
from typing import Annotated

from fastapi import APIRouter, Body

from hey_reachy.core.chosen import ChosenSettings
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.lasting import Lasting
from hey_reachy.core.parts import Parts
from hey_reachy.core.settings import AllSettings, Settings
from hey_reachy.features.preferences.changing import change
from hey_reachy.features.preferences.listing import Shown, listing


class _OneChange:
    def __init__(self) -> None:
        self.at_a_time = threading.Lock()


def add_routes(api: APIRouter, settings: AllSettings, lasting: Lasting, parts: Parts) -> None:
    chosen = ChosenSettings(settings[Settings].reachy_data_dir, settings.by_kind)
    changing = lasting.keep(_OneChange).at_a_time

    @api.get("/settings")
    def shown() -> dict[str, Shown]:
        return listing(settings, chosen)

    @api.put("/settings")
    def save(values: Annotated[dict[str, str], Body(embed=True)]) -> None:
        if not changing.acquire(blocking=False):
            raise Unavailable("Another change is being applied. Try again in a moment.")
        try:
            change(values, parts, chosen)
        finally:
            changing.release()
