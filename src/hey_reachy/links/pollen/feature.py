"""The page's routes for coming over from Pollen's app."""

from fastapi import APIRouter

from hey_reachy.links.pollen.importing import PollenImport, usual_folders
from hey_reachy.pipeline.profiles.feature import the_profile_choice
from hey_reachy.wiring.app import App, Feature


def _add_routes(app: App, api: APIRouter) -> None:
    @api.get("/pollen")
    def is_there() -> bool:
        return bool(usual_folders())

    @api.post("/pollen")
    def copy() -> list[str]:
        the_profile_choice(app).require_unlocked()
        (importing := PollenImport(the_profile_choice(app))).run(usual_folders())
        return importing.report


POLLEN = Feature(routes=[_add_routes])
