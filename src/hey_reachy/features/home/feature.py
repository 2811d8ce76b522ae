"""Reads the home at the start, and follows its changes."""

from functools import partial

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.home.guards import Guards
from hey_reachy.features.home.home import Home
from hey_reachy.features.home.orders import Orders
from hey_reachy.features.home.reach import HomeReach
from hey_reachy.features.home.settings import HomeSettings
from hey_reachy.language.sentence_encoder import SentenceEncoder

RETRY_SECONDS = 3.0


class HomeFeature:
    home: Home
    reach: HomeReach
    orders: Orders

    def __init__(
        self, life: Lifetime, mode: Mode, settings: HomeSettings, encoder: SentenceEncoder
    ) -> None:
        self.home = Home(settings, dry_run=mode.dry_run)
        self.reach = HomeReach(self.home, Guards(encoder))
        self.orders = Orders(self.home, self.reach)
        if self.home.is_set_up:
            life.subscribe(self.orders.notice)
            life.before_ready(self._read)
            follow = partial(self.home.follow, life.closing)
            life.repeat("The home", follow, retry_seconds=RETRY_SECONDS)

    def _read(self) -> None:
        with carrying_on("It is tried again."):
            self.home.read()
