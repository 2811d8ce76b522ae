"""The settings of speaking."""

from hey_reachy.features.robot.settings import SoundSettings


class VoiceSettings(SoundSettings):
    piper_voice: str = "en_US-ljspeech-medium"
    audio_out: str | None = None
