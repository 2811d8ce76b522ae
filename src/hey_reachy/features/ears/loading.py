"""Builds the listener from its models."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from hey_reachy.core.errors import carrying_on
from hey_reachy.features.ears.audio import Samples
from hey_reachy.features.ears.dictation import Patience
from hey_reachy.features.ears.judge import Judge
from hey_reachy.features.ears.kaldi import VoskModel
from hey_reachy.features.ears.listener import Listener
from hey_reachy.features.ears.phrase import Phrase
from hey_reachy.features.ears.proofreader import Proofreader
from hey_reachy.features.ears.recogniser import Recogniser, VoskRecogniser
from hey_reachy.features.ears.settings import EarSettings
from hey_reachy.features.ears.setup import fetch_vosk_model, fetch_whisper_model
from hey_reachy.features.ears.teaching import TaughtPhrases, learn
from hey_reachy.features.ears.transcriber import Transcriber
from hey_reachy.features.ears.vocabulary import hints_with
from hey_reachy.launcher.assets import Assets


def build_listener(
    assets: Assets, settings: EarSettings, names: Callable[[], list[str]] = list
) -> Listener:
    """`names` gives those that people may say, the likeliest first."""
    model = VoskModel(fetch_vosk_model(assets, settings))
    phrase = TaughtPhrases(settings.reachy_data_dir).phrase(settings.wake_phrase).checked(model)
    vosk = VoskRecogniser(model)
    best = best_recogniser(assets, settings, vosk, names)
    transcriber = Transcriber(best, None if best is vosk else Proofreader(model, names))
    patience = Patience(settings.listen_seconds, settings.end_pause_seconds)
    return Listener(
        model, transcriber, Judge(best, vosk), phrase, settings.wake_sensitivity, patience
    )


def best_recogniser(
    assets: Assets,
    settings: EarSettings,
    vosk: VoskRecogniser,
    names: Callable[[], list[str]] = list,
) -> Recogniser:
    if settings.transcriber == "whisper":
        from hey_reachy.features.ears.whisper import Whisper  # its libraries alone take 60 MB

        with carrying_on("Until then Vosk transcribes, with more mistakes."):
            folder = fetch_whisper_model(assets, settings)
            return Whisper(folder, lambda: hints_with(names(), settings.speech_hints))
    return vosk


def learn_phrase(assets: Assets, settings: EarSettings, examples: Iterable[Samples]) -> Phrase:
    model = VoskModel(fetch_vosk_model(assets, settings))
    vosk = VoskRecogniser(model)
    best = Transcriber(best_recogniser(assets, settings, vosk), None)
    voiced = [speech for each in examples if len(speech := best.voiced_part(each))]
    phrase = Phrase.typed(settings.wake_phrase)
    phrase = replace(phrase, is_known=not phrase.unknown_to(model))
    return learn(phrase, voiced, vosk, best.recogniser)
