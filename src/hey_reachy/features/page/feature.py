"""Serves the page, where the owner has asked for it."""

import logging

from hey_reachy.core.addresses import Address
from hey_reachy.core.lasting import Lasting
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.parts import Parts
from hey_reachy.features.page.door import Door
from hey_reachy.features.page.live import Conversation
from hey_reachy.features.page.server import web_app
from hey_reachy.features.page.settings import PageSettings

log = logging.getLogger(__name__)


class PageFeature:
    def __init__(
        self, life: Lifetime, lasting: Lasting, mode: Mode, settings: PageSettings, parts: Parts
    ) -> None:
        """It takes all the `parts`, for the routes that the other features add."""
        if not (mode.is_live and settings.ui):
            return
        is_an_app = bool(mode.lent_robot)
        door = lasting.keep(Door, lambda: Door(settings, is_an_app=is_an_app))
        life.subscribe(conversation := lasting.keep(Conversation))
        app = web_app(parts, door.guard, conversation)
        life.when_ready(lambda: door.lead_to(app))
        life.on_stop(lambda: door.lead_to(None))
        host = "127.0.0.1" if settings.ui_host in ("0.0.0.0", "::") else settings.ui_host
        link = Address("http", host, settings.ui_port).url
        if not (settings.ui_token or is_an_app):  # anyone on the network can read an app's log
            link += f"/?token={door.guard.token}"
        if not lasting.is_restarting:
            log.info("The page is at %s", link)
