"""Loads the voice, and finds the speaker."""

import logging

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import ProfileChanged
from hey_reachy.core.running import SWITCHED_OFF
from hey_reachy.core.settings import is_none
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.devices.robot.feature import the_robot, the_sound_cards
from hey_reachy.devices.robot.sound_cards import SoundCards
from hey_reachy.devices.voice import checks, page
from hey_reachy.devices.voice.settings import VoiceSettings
from hey_reachy.devices.voice.setup import name_downloads
from hey_reachy.devices.voice.skills import VoiceSkills
from hey_reachy.devices.voice.sound import Volume
from hey_reachy.devices.voice.speakers import DeviceSpeaker, RobotSpeaker, Speaker, open_speaker
from hey_reachy.devices.voice.speech import Voice
from hey_reachy.devices.voice.synthesis import VoiceChoice
from hey_reachy.pipeline.profiles.feature import the_profile_choice
from hey_reachy.wiring.app import App, Feature, Part

log = logging.getLogger(__name__)


@Part
def the_volume(app: App) -> Volume:
    return Volume(None if app.mode.dry_run else app.data_folder / "volume.json")


@Part
def the_voice(app: App) -> Voice:
    settings = app.settings(VoiceSettings)
    is_silent = app.mode.dry_run or is_none(settings.audio_out)
    choice = VoiceChoice(app.assets, settings, the_profile_choice(app), is_silent=is_silent)
    choice.synthesisers()  # now, so that the first reply need not wait for a profile's voice
    app.on(ProfileChanged, choice.synthesisers)
    speaker = None if is_silent else _speaker(settings, the_sound_cards(app), the_robot(app))
    app.whole.probes["speaker"] = lambda: checks.sound_through(speaker) if speaker else SWITCHED_OFF
    return Voice(choice.synthesisers, speaker, the_volume(app))


def _speaker(settings: VoiceSettings, cards: SoundCards, robot: Robot) -> Speaker:
    is_robots = robot.streams and not (settings.audio_out or settings.reachy_audio_card)
    with carrying_on("Until then replies are only printed."):
        speaker = (
            RobotSpeaker(robot.media) if is_robots else open_speaker(cards, settings.audio_out)
        )
        log.info("Speaker: %s.", speaker.name)
        return speaker
    return DeviceSpeaker(cards, settings.audio_out, is_present=False)


VOICE = Feature(
    parts=[the_voice],
    skills={VoiceSkills: lambda app: VoiceSkills(the_volume(app))},
    routes=[lambda app, api: page.add_routes(app, api, the_volume(app))],
    checks=[checks.speaker, checks.voice],
    downloads=[name_downloads],
    trials=[page.try_settings],
)
