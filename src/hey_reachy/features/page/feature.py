"""Serves the page, where the owner has asked for it."""

import logging

from hey_reachy.core.addresses import Address
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.parts import Parts
from hey_reachy.core.serving import WebServer, listen_on
from hey_reachy.features.page.guard import Guard
from hey_reachy.features.page.live import Live
from hey_reachy.features.page.server import web_app
from hey_reachy.features.page.settings import PageSettings
from hey_reachy.features.page.token import page_token

log = logging.getLogger(__name__)


MOST_CONNECTIONS = 100


class PageFeature:
    def __init__(self, life: Lifetime, mode: Mode, settings: PageSettings, parts: Parts) -> None:
        """It takes all the `parts`, for the routes that the other features add."""
        if not (mode.is_live and settings.ui):
            return
        host, port, token = settings.ui_host, settings.ui_port, page_token(settings)
        life.subscribe(live := parts.call(Live))
        server = WebServer(
            Guard(web_app(parts, live, token), host, token),
            listen_on(host, port, "Set UI_HOST or UI_PORT."),
            limit_concurrency=MOST_CONNECTIONS,
            ws_max_size=1024,
            ws_per_message_deflate=False,
        )
        life.keep(server).start()
        link = Address("http", "127.0.0.1" if host in ("0.0.0.0", "::") else host, port).url
        log.info("The page is at %s", link if settings.ui_token else f"{link}/?token={token}")
