"""Turns speech of any length into words. Only sound with a voice in it reaches the recogniser."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from hey_reachy.core.errors import carrying_on
from hey_reachy.devices.ears.audio import BLOCK_SAMPLES, Samples, samples_in
from hey_reachy.devices.ears.end_of_speech import FRAME_SECONDS, SpeechTracker, VoiceActivity
from hey_reachy.devices.ears.recogniser import Recogniser, Transcript, VoskRecogniser
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.setup import ADAPTATIONS, fetch_adapted_model, fetch_whisper_model
from hey_reachy.devices.ears.spotter import Candidate
from hey_reachy.launcher.assets import Assets
from hey_reachy.words.mishearings import repair_slips

MARGIN_SECONDS = 0.3  # soft first and last sounds are not taken for a voice
LONGEST_PIECE_SECONDS = 28.0


def best_recogniser(
    assets: Assets, settings: EarSettings, vosk: VoskRecogniser, names: Callable[[], list[str]]
) -> Recogniser:
    """Whisper as it was published, which tells a wake phrase better than our adapted one."""
    if settings.transcriber == "whisper":
        from hey_reachy.devices.ears.whisper import Whisper  # its libraries alone take 60 MB

        with carrying_on("Until then Vosk transcribes, with more mistakes."):
            return Whisper(fetch_whisper_model(assets, settings), names)
    return vosk


def adapted_recogniser(
    assets: Assets, settings: EarSettings, names: Callable[[], list[str]]
) -> Recogniser | None:
    from hey_reachy.devices.ears.whisper import Whisper

    if settings.whisper_model in (None, *ADAPTATIONS):
        with carrying_on("Until then plain Whisper transcribes, slowly and with more mistakes."):
            return Whisper(fetch_adapted_model(assets, settings), names, is_adapted=True)
    return None


class Transcriber:
    def __init__(self, recogniser: Recogniser) -> None:
        self.recogniser, self.activity = recogniser, VoiceActivity()

    def words_in(self, speech: Samples, opening: Candidate | None = None) -> Transcript:
        first, *rest = _pieces([speech])
        transcribe = self.recogniser.transcribe
        parts = [transcribe(first, opening), *map(transcribe, rest)]
        if not all(each.text for each in parts):
            return Transcript()
        text = repair_slips(" ".join(each.text for each in parts))
        return Transcript(text, any(e.is_unsure for e in parts), () if rest else parts[0].rivals)

    def words_in_recording(self, blocks: Iterable[Samples]) -> str:
        voiced = filter(len, map(self.voiced_part, _pieces(blocks)))
        return " ".join(filter(None, (self.words_in(each).text for each in voiced)))

    def voiced_part(self, samples: Samples) -> Samples:
        self.activity.reset()
        speech = SpeechTracker()
        for probability, _ in self.activity.frames(samples):
            speech.feed(FRAME_SECONDS, probability, power=1.0)  # here, far voices count too
        if speech.began is None:
            return samples[:0]
        first, end = speech.began - MARGIN_SECONDS, speech.ended + MARGIN_SECONDS
        return samples[samples_in(first) : samples_in(end)]


def _pieces(chunks: Iterable[Samples]) -> Iterator[Samples]:
    """Pieces that Whisper can take whole, each cut at the quietest moment of its second half."""
    longest = samples_in(LONGEST_PIECE_SECONDS)
    waiting = np.zeros(0, np.float32)
    for chunk in chunks:
        waiting = np.concatenate([waiting, chunk])
        while len(waiting) > longest:
            powers = waiting[longest // 2 : longest].reshape(-1, 2 * BLOCK_SAMPLES).var(axis=1)
            cut = longest // 2 + (2 * int(powers.argmin()) + 1) * BLOCK_SAMPLES
            yield waiting[:cut]
            waiting = waiting[cut:]
    yield waiting
