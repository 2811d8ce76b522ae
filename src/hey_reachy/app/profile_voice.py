"""Has the voice follow the profile, and announces a switch."""

import logging

from hey_reachy.app.engines import Engines
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import EventBus, ProfileChanged
from hey_reachy.core.installation import command
from hey_reachy.launcher.assets import PIPER_NAME, Assets
from hey_reachy.profiles.choice import ProfileChoice
from hey_reachy.profiles.profile import Profile
from hey_reachy.voice.speech import Voice
from hey_reachy.voice.synthesis import Piper

log = logging.getLogger(__name__)


def follow_profile(
    assets: Assets, choice: ProfileChoice, engines: Engines, events: EventBus
) -> None:
    voice = _ProfileVoice(assets, engines.voice)

    def on_switch(profile: Profile) -> None:
        voice.follow(profile)
        events.publish(ProfileChanged(profile=profile.name))

    choice.on_switch, choice.on_edit = on_switch, voice.follow
    voice.follow(choice.current())


class _ProfileVoice:
    """Gives the voice the Piper model that a profile names, where that is installed."""

    def __init__(self, assets: Assets, voice: Voice) -> None:
        self._assets = assets
        self._voice = voice
        self._usual = voice.synthesisers
        self._name = ""

    def follow(self, profile: Profile) -> None:
        if (name := profile.voice) == self._name:
            return
        self._name, self._voice.synthesisers = name, self._usual
        if not name or name == self._assets.settings.piper_voice:
            return
        if not (file := PIPER_NAME.fullmatch(name) and self._assets.find(f"{name}.onnx")):
            log.warning(
                "Profile %s: the voice %r is not installed, so the usual one speaks. "
                f"{command('setup')} fetches a Piper voice that a profile names.",
                profile.name,
                name,
            )
        elif self._usual:
            with carrying_on():
                self._voice.synthesisers = [Piper(file), *self._usual]
