"""The settings of speaking."""

from hey_reachy.devices.robot.settings import SoundSettings


class VoiceSettings(SoundSettings):
    piper_voice: str = "en_US-ljspeech-medium"
    audio_out: str | None = None
