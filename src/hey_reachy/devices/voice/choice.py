"""The profile's own voice speaks, else a Wyoming server, else the usual one, else espeak-ng."""

import logging
import shutil
import threading

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.installation import command
from hey_reachy.core.wyoming import WyomingServer
from hey_reachy.devices.voice.settings import VoiceSettings
from hey_reachy.devices.voice.setup import PIPER_NAME, fetch_piper_voice, usual_voice
from hey_reachy.devices.voice.synthesis import Espeak, Piper, RemoteVoice, Synthesiser
from hey_reachy.launcher.assets import Assets
from hey_reachy.pipeline.profiles.choice import ProfileChoice
from hey_reachy.pipeline.profiles.profile import Profile

log = logging.getLogger(__name__)


class VoiceChoice:
    """Any thread may ask."""

    def __init__(
        self, assets: Assets, settings: VoiceSettings, profiles: ProfileChoice, *, is_silent: bool
    ) -> None:
        self._assets = assets
        self._profiles = profiles
        self._usual_name = self._name = usual_voice(assets, settings)
        self._usual: list[Synthesiser] = []
        self._own: list[Synthesiser] = []
        self._loading = threading.Lock()
        if not is_silent:
            if settings.wyoming_tts_url:
                self._usual.append(RemoteVoice(WyomingServer(settings.wyoming_tts_url)))
            with carrying_on("Until then espeak-ng speaks, if it is installed."):
                self._usual.append(Piper(fetch_piper_voice(assets, settings)))
            self._usual += [Espeak()] if shutil.which("espeak-ng") else []

    def synthesisers(self) -> list[Synthesiser]:
        profile = self._profiles.current()
        with self._loading:
            if (name := profile.voice or self._usual_name) != self._name:
                self._own = [] if name == self._usual_name else self._loaded(profile)
                self._name = name
            return [*self._own, *self._usual]

    def _loaded(self, profile: Profile) -> list[Synthesiser]:
        file = PIPER_NAME.fullmatch(profile.voice) and self._assets.find(f"{profile.voice}.onnx")
        if not file:
            log.warning(
                "Profile %s: the voice %r is not installed, so the usual one speaks. "
                f"{command('setup')} fetches a Piper voice that a profile names.",
                profile.name,
                profile.voice,
            )
        elif self._usual:
            with carrying_on():
                return [Piper(file)]
        return []
