"""The assistant of `run`. Its features start again when the owner changes a setting."""

import logging
import os
import signal
import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any, Self

from hey_reachy.app import features, settle_memory
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import Subscriber
from hey_reachy.core.lasting import Lasting, Undo
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.parts import Parts
from hey_reachy.core.serving import forget_routes
from hey_reachy.core.settings import AllSettings, Settings
from hey_reachy.core.threads import after, unattended
from hey_reachy.features.brain.priming import Primer
from hey_reachy.features.folders import load_settings
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)

PRIME_SECONDS = 0.3  # plain commands wait no longer than this for the model
WARM_SECONDS = 60.0
LET_GO_SECONDS = 2.0  # until whoever asked for the restart no longer holds the old features


def get_ready(parts: Parts) -> None:
    """After `ready`, the model's first answer is as quick as any other."""

    def wait_until_warm() -> None:
        log.info("The model is warming up. Spoken commands and timers work already.")
        parts[Primer].prime(WARM_SECONDS)

    is_warm = parts[Primer].prime(PRIME_SECONDS)
    parts[Lifetime].announce_ready(None if is_warm else wait_until_warm)


class LiveAssistant:
    """A context manager for the main thread. Any thread may restart it, or ask for its parts."""

    def __init__(
        self, settings: AllSettings, assets: Assets, mode: Mode, outputs: Sequence[Subscriber]
    ) -> None:
        self._settings, self._assets = settings, assets
        self._mode, self._outputs = mode, outputs
        self._lasting = Lasting(self._restart)
        self._changing = threading.Lock()  # each holder is bounded by the deadlines of a start
        self._running = ExitStack()
        self._is_closed = False

    @property
    def parts(self) -> Parts:
        """Not to be kept."""
        with self._changing:
            return self._parts

    def __enter__(self) -> Self:
        with self._changing, ExitStack() as on_failure:
            on_failure.callback(self._lasting.close)
            self._start(self._settings)
            on_failure.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        with closing(self._lasting), self._changing:
            self._is_closed = True
            self._running.__exit__(*failure)

    def _start(self, settings: AllSettings) -> None:
        assets = replace(self._assets, settings=settings[Settings])
        self._parts = self._running.enter_context(
            features(settings, assets, self._mode, self._outputs, self._lasting)
        )
        self._settings = settings

    def _restart(self, undo: Undo) -> None:
        with self._changing:
            if self._is_closed:
                raise Unavailable("The assistant is stopping.")
            log.info("Starting again, for a change that was made on the page.")
            self._lasting.is_restarting = True
            self._running.close()
            try:
                self._start(load_settings(**self._settings.flags))
            except Exception:
                undo()
                self._start_as_before()
                raise
            finally:
                self._lasting.is_restarting = False
                if not self._is_closed:
                    unattended(get_ready, self._parts)
                    after(LET_GO_SECONDS, _free_the_old_features)

    def _start_as_before(self) -> None:
        try:
            self._start(self._settings)
        except Exception:
            log.exception("The assistant cannot start again, so it stops.")
            self._is_closed = True
            os.kill(os.getpid(), signal.SIGTERM)


def _free_the_old_features() -> None:
    forget_routes()
    settle_memory()
