"""Keeps the layout of the home up to date."""

import threading
import time
from contextlib import ExitStack

from hey_reachy.core.errors import Notice
from hey_reachy.links.home_assistant.client import Client, HomeUnavailable, Socket
from hey_reachy.links.home_assistant.layout import Layout, read_layout
from hey_reachy.links.home_assistant.settings import HomeSettings

CHANGES = ("entity_registry", "device_registry", "area_registry", "floor_registry")
SETTLE_SECONDS = 0.3  # changes come in bursts
LONGEST_BURST_SECONDS = 5.0
POLL_SECONDS = 1.0
REREAD_SECONDS = 60.0  # no event tells when an entity that has no unique id is exposed


class Home:
    """Its own thread replaces the layout. Any thread may read it."""

    def __init__(self, settings: HomeSettings, *, dry_run: bool = False) -> None:
        self.is_set_up = bool(settings.ha_url)
        self.layout = Layout()
        self.is_known = False
        """Whether the layout has been read, if only once."""
        self.is_connected = False
        self._settings = settings
        self._client = Client(settings, dry_run=dry_run) if self.is_set_up else None
        self._notice = Notice()

    @property
    def client(self) -> Client:
        if not self._client:
            raise HomeUnavailable("Set HA_URL and HA_TOKEN.")
        return self._client

    def read(self) -> Layout:
        with self.client.socket() as socket:
            return self._read(socket)

    def known_layout(self) -> Layout:
        """Raises if it has never been read, and cannot be now."""
        return self.layout if self.is_known else self.read()

    def follow(self, closing: threading.Event) -> float:
        """Until the connection is lost, which raises."""
        with self.client.socket() as socket, ExitStack() as leaving:
            leaving.callback(setattr, self, "is_connected", False)
            for registry in CHANGES:
                socket.ask("subscribe_events", event_type=f"{registry}_updated")
            socket.ask("subscribe_events", event_type="homeassistant_started")
            due = 0.0
            while not closing.is_set():
                if time.monotonic() > due or socket.has_news(POLL_SECONDS):
                    settled_by = time.monotonic() + LONGEST_BURST_SECONDS
                    while socket.has_news(SETTLE_SECONDS) and time.monotonic() < settled_by:
                        pass
                    self._read(socket)
                    due = time.monotonic() + REREAD_SECONDS
        return 0

    def _read(self, socket: Socket) -> Layout:
        area = self._settings.ha_area
        self.layout, self.is_known = read_layout(socket, area, self._settings.robot_name), True
        self.is_connected = True
        if area and not self.layout.room:
            self._notice.warn(f"HA_AREA: Home Assistant has no area named {area!r}.")
        return self.layout
