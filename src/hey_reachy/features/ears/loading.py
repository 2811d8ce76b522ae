"""Builds the listener from its models."""

from collections.abc import Callable

from hey_reachy.core.errors import carrying_on
from hey_reachy.features.ears.dictation import Patience
from hey_reachy.features.ears.kaldi import VoskModel
from hey_reachy.features.ears.listener import Listener
from hey_reachy.features.ears.phrase import Phrase
from hey_reachy.features.ears.recogniser import Recogniser, VoskRecogniser
from hey_reachy.features.ears.settings import EarSettings
from hey_reachy.features.ears.setup import fetch_vosk_model, fetch_whisper_model
from hey_reachy.features.ears.transcriber import Transcriber
from hey_reachy.features.ears.vocabulary import hints_with
from hey_reachy.launcher.assets import Assets


def build_listener(
    assets: Assets, settings: EarSettings, names: Callable[[], list[str]] = list
) -> Listener:
    """`names` gives those that people may say, the likeliest first."""
    model = VoskModel(fetch_vosk_model(assets, settings))
    phrase = Phrase.checked(settings.wake_phrase, model)
    recogniser: Recogniser = VoskRecogniser(model)
    if settings.transcriber == "whisper":
        from hey_reachy.features.ears.whisper import Whisper  # its libraries alone take 60 MB

        with carrying_on("Until then Vosk transcribes, with more mistakes."):
            folder = fetch_whisper_model(assets, settings)
            recogniser = Whisper(folder, lambda: hints_with(names(), settings.speech_hints))
    patience = Patience(settings.listen_seconds, settings.end_pause_seconds)
    return Listener(model, Transcriber(recogniser), phrase, settings.wake_sensitivity, patience)
