"""The page's routes for coming over from Pollen's app."""

from fastapi import APIRouter

from hey_reachy.features.pollen.importing import PollenImport, usual_folders
from hey_reachy.features.profiles.choice import ProfileChoice


def add_routes(api: APIRouter, choice: ProfileChoice) -> None:
    @api.get("/pollen")
    def is_there() -> bool:
        return bool(usual_folders())

    @api.post("/pollen")
    def copy() -> list[str]:
        choice.require_unlocked()
        (importing := PollenImport(choice)).run(usual_folders())
        return importing.report
