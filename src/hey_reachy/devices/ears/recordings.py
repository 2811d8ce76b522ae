"""Sound files: in place of the microphone, and for requests that the user asked to keep."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import chain, count, takewhile
from pathlib import Path

import numpy as np
import soundfile

from hey_reachy.core.errors import UsageError
from hey_reachy.core.storage import keep_newest
from hey_reachy.devices.ears.audio import (
    BLOCK_SAMPLES,
    RATE,
    STEP_SECONDS,
    Samples,
    in_steps,
    to_blocks,
)

log = logging.getLogger(__name__)

# A recording often stops with its last word, and the listener needs to hear the pause after it.
TRAILING_SILENCE_SECONDS = 2.0
MOST_SAVED_REQUESTS = 1000


def recording_seconds(path: Path) -> float:
    """This refuses a file that holds no sound."""
    if not path.is_file():
        raise UsageError(f"{path}: there is no such file.")
    try:
        seconds = float(soundfile.info(path).duration)
    except (soundfile.SoundFileError, TypeError) as error:  # a .raw name gives a TypeError
        raise UsageError(f"{path} is empty or not audio. Use WAV, FLAC or Ogg.") from error
    if not seconds:
        raise UsageError(f"{path} holds no sound.")
    return seconds


def read_blocks(path: Path) -> Iterator[Samples]:
    try:
        with soundfile.SoundFile(path) as file:
            # `blocks` would trust the header's length, which a cut-off file overstates.
            reads = (file.read(file.samplerate, "float32", always_2d=True) for _ in count())
            silence = np.zeros((round(TRAILING_SILENCE_SECONDS * file.samplerate), 1), np.float32)
            yield from to_blocks(chain(takewhile(len, reads), [silence]), file.samplerate)
    except soundfile.SoundFileError as error:
        raise UsageError(f"{path} is damaged: {error}") from error


def played_in_turn(files: Iterable[Path], busy: Callable[[], bool]) -> Iterator[Samples]:
    """After each file comes silence, for as long as the robot is `busy` with it."""
    for file in files:
        yield from read_blocks(file)
        while busy():
            yield np.zeros(BLOCK_SAMPLES, np.float32)


def at_real_pace(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """In steps, as a microphone gives them."""
    started = time.monotonic()
    for number, step in enumerate(in_steps(blocks), start=1):
        time.sleep(max(0.0, started + number * STEP_SECONDS - time.monotonic()))
        yield step


def save_request(folder: Path, samples: Samples) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / f"request-{datetime.now():%Y%m%d-%H%M%S-%f}.wav"
        soundfile.write(file, samples, RATE)
        keep_newest(file, "request-*-*-*.wav", MOST_SAVED_REQUESTS)
    except (OSError, soundfile.SoundFileError) as error:
        log.warning("SAVE_AUDIO_DIR: cannot write to %s: %s", folder, error)
