"""Serves the page, where the owner has asked for it."""

import logging
from functools import partial

from hey_reachy.core.addresses import Address
from hey_reachy.links.page import first_run, health, preferences
from hey_reachy.links.page.door import Door
from hey_reachy.links.page.server import add_own_routes, web_app
from hey_reachy.links.page.settings import PageSettings
from hey_reachy.wiring.app import App, Feature, Part

log = logging.getLogger(__name__)


@Part
def _the_door(app: App) -> Door:
    settings, is_an_app = app.settings(PageSettings), bool(app.mode.lent_robot)
    door = app.keep(Door(settings, is_an_app=is_an_app))
    host = "127.0.0.1" if settings.ui_host in ("0.0.0.0", "::") else settings.ui_host
    link = Address("http", host, settings.ui_port).url
    if not (settings.ui_token or is_an_app):  # anyone on the network can read an app's log
        link += f"/?token={door.guard.token}"
    log.info("The page is at %s", link)
    return door


@Part
def _the_page(app: App) -> None:
    if app.mode.is_live and app.settings(PageSettings).ui:
        door = _the_door(app)
        app.when_ready(partial(door.lead_to, web_app(app, door.guard)))
        app.on_stop(partial(door.lead_to, None))


PAGE = Feature(
    parts=[_the_page],
    routes=[add_own_routes, preferences.add_routes, first_run.add_routes, health.add_routes],
)
