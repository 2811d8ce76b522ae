"""The page's routes for set-up."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.core.chosen import ChosenSettings
from hey_reachy.core.lasting import Lasting
from hey_reachy.core.parts import Parts
from hey_reachy.features.first_run.downloads import Downloads
from hey_reachy.launcher.assets import Assets


def add_routes(api: APIRouter, assets: Assets, lasting: Lasting, parts: Parts) -> None:
    downloads = lasting.keep(Downloads)
    stored = ChosenSettings(assets.settings.reachy_data_dir, ()).document

    @api.get("/setup")
    def progress() -> dict[str, Any]:
        is_due = assets.consent.is_on_the_page and not stored.read().is_set_up
        return {"is_due": is_due, "is_busy": downloads.is_busy, "downloads": downloads.all}

    @api.post("/setup/survey")
    def survey() -> None:
        downloads.survey(parts)

    @api.post("/setup/downloads")
    def fetch(names: Annotated[list[str], Body(embed=True)]) -> None:
        downloads.start(names, parts)

    @api.post("/setup/done")
    def finish() -> None:
        with stored.editing() as chosen:
            chosen.is_set_up = True
