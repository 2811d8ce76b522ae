"""Brings up what a wake needs from other processes. A part that fails is named and left out."""

from dataclasses import dataclass

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.settings import is_none
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Child, Children
from hey_reachy.launcher.language_model import LanguageModels
from hey_reachy.launcher.ollama_server import ensure_ollama
from hey_reachy.launcher.robot_daemon import Daemon, find_or_start_daemon
from hey_reachy.launcher.vision_setup import ollama_vision_model, start_vision_server


@dataclass(frozen=True)
class Services:
    daemon: Daemon
    ollama_model: str
    vision: Child | None

    def wait(self) -> None:
        """They start while the assistant loads its own models, so call this after that."""
        for child in filter(None, (self.vision, self.daemon.child)):
            with carrying_on():
                child.wait_until_ready()


def start_services(assets: Assets, children: Children, *, robot: bool, simulate: bool) -> Services:
    settings = assets.settings
    daemon = Daemon(settings.reachy_host)
    if robot:
        with carrying_on():
            daemon = find_or_start_daemon(settings, children, simulate=simulate)
    models = LanguageModels(assets)
    model = models.wanted
    if "ollama" in settings.backends:
        with carrying_on("Until then, requests that need the model will fail."):
            ensure_ollama(assets, children, install=True)
            model = models.fetch(again=False)
    elif ollama_vision_model(settings):
        with carrying_on():
            ensure_ollama(assets, children, install=True)
    vision = None
    if not is_none(settings.reachy_camera):
        with carrying_on():
            vision = start_vision_server(assets, children)
    return Services(daemon, model, vision)
