"""Loads the voice, and finds the speaker."""

import logging
from functools import partial

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import ProfileChanged
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.running import SWITCHED_OFF
from hey_reachy.core.settings import is_none
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.profiles.profile import VoiceNames
from hey_reachy.features.robot.connection import Robot
from hey_reachy.features.robot.sound_cards import SoundCards
from hey_reachy.features.voice.checks import sound_through
from hey_reachy.features.voice.choice import VoiceChoice
from hey_reachy.features.voice.settings import VoiceSettings
from hey_reachy.features.voice.setup import installed_voices
from hey_reachy.features.voice.speakers import DeviceSpeaker, RobotSpeaker, Speaker, open_speaker
from hey_reachy.features.voice.speech import Voice
from hey_reachy.features.voice.volume import Volume
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)


class VoiceFeature:
    voice: Voice
    volume: Volume
    names: VoiceNames

    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        assets: Assets,
        settings: VoiceSettings,
        profiles: ProfileChoice,
        robot: Robot,
        cards: SoundCards,
    ) -> None:
        is_silent = mode.dry_run or is_none(settings.audio_out)
        choice = VoiceChoice(assets, settings, profiles, is_silent=is_silent)
        choice.synthesisers()  # now, so that the first reply need not wait for a profile's voice
        life.on(ProfileChanged, choice.synthesisers)
        speaker = None if is_silent else _speaker(settings, cards, robot)
        life.probes["speaker"] = lambda: sound_through(speaker) if speaker else SWITCHED_OFF
        self.volume = Volume(None if mode.dry_run else settings.reachy_data_dir / "volume.json")
        self.names = partial(installed_voices, assets)
        self.voice = Voice(choice.synthesisers, speaker, self.volume)


def _speaker(settings: VoiceSettings, cards: SoundCards, robot: Robot) -> Speaker:
    is_robots = robot.streams and not (settings.audio_out or settings.reachy_audio_card)
    with carrying_on("Until then replies are only printed."):
        speaker = (
            RobotSpeaker(robot.media) if is_robots else open_speaker(cards, settings.audio_out)
        )
        log.info("Speaker: %s.", speaker.name)
        return speaker
    return DeviceSpeaker(cards, settings.audio_out, is_present=False)
