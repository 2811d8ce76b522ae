"""A hook that shows, by a small motion, that the model is at work."""

import threading
from typing import Any

from strands.hooks import AfterModelCallEvent, BeforeModelCallEvent, HookProvider, HookRegistry

from hey_reachy.features.body.mover import Mover


class ThinkingMotion(HookProvider):
    def __init__(self, body: Mover) -> None:
        self._body = body
        self._over = threading.Event()

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(BeforeModelCallEvent, self._begin)
        registry.add_callback(AfterModelCallEvent, lambda _: self.end())

    def end(self) -> None:
        self._over.set()

    def _begin(self, event: BeforeModelCallEvent) -> None:
        self._over = threading.Event()
        self._body.show_thinking(self._over)
