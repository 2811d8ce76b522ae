"""Gets the owner's voice for a command: from a file, or by asking for it at the microphone."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.settings import is_none
from hey_reachy.features.ears.audio import BLOCK_SECONDS, Samples, samples_in
from hey_reachy.features.ears.microphone import Microphone
from hey_reachy.features.ears.phrase import Phrase
from hey_reachy.features.ears.recordings import (
    read_blocks,
    recording_seconds,
)
from hey_reachy.features.ears.settings import EarSettings
from hey_reachy.features.mute.switch import MuteSwitch
from hey_reachy.features.robot.sound_cards import SoundCards

QUIET_SECONDS, CALL_SECONDS, PHRASE_SECONDS = 3, 7, 3
EXAMPLES = 5
LONGEST_FILE_SECONDS = 25


def recorded(file: Path) -> Samples:
    if (seconds := recording_seconds(file)) > LONGEST_FILE_SECONDS:
        raise UsageError(f"{file} lasts over {LONGEST_FILE_SECONDS} s. Use a shorter recording.")
    return np.concatenate([*read_blocks(file)])[: samples_in(seconds)]


def spoken_call(settings: EarSettings, phrase: Phrase, show: Callable[[str], None]) -> Samples:
    with closing(_blocks(settings, show)) as blocks:
        next(blocks, None)
        show(f"Sit where you usually do, and say nothing for {QUIET_SECONDS} seconds.")
        quiet = _taken(blocks, QUIET_SECONDS)
        show(f'Now say: "{phrase.written}, what time is it?"')
        return np.concatenate([quiet, _taken(blocks, CALL_SECONDS)])


def spoken_phrases(
    settings: EarSettings, phrase: Phrase, show: Callable[[str], None]
) -> Iterator[Samples]:
    with closing(_blocks(settings, show)) as blocks:
        next(blocks, None)
        for number in range(1, EXAMPLES + 1):
            show(f'Say "{phrase.written}", and nothing else. ({number} of {EXAMPLES})')
            yield _taken(blocks, PHRASE_SECONDS)


def _blocks(settings: EarSettings, show: Callable[[str], None]) -> Generator[Samples]:
    mute = MuteSwitch(settings.reachy_data_dir)
    if is_none(settings.mic_dev) or mute.muted:
        raise UsageError(
            "The microphone is muted, or MIC_DEV is `none`. Change that, or give files."
        )
    microphone = Microphone(SoundCards(settings.reachy_audio_card), settings.mic_dev, mute)
    show(f"Microphone: {microphone.find()}")
    yield from microphone.blocks()


def _taken(blocks: Iterator[Samples], seconds: float) -> Samples:
    if len(taken := [*islice(blocks, count := round(seconds / BLOCK_SECONDS))]) < count:
        raise Unavailable("The microphone was muted before the end.")
    return np.concatenate(taken)
