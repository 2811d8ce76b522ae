"""Gets the owner's voice for a command, and judges how well a call was heard."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.installation import command
from hey_reachy.core.settings import is_none
from hey_reachy.devices.ears.audio import (
    BLOCK_SECONDS,
    RATE,
    Samples,
    block_powers,
    samples_in,
    to_blocks,
)
from hey_reachy.devices.ears.checks import CLIPPED
from hey_reachy.devices.ears.dictation import Heard
from hey_reachy.devices.ears.listener import Listener, calls_in
from hey_reachy.devices.ears.microphone import ONLY_ZEROS, Microphone
from hey_reachy.devices.ears.mute import MuteSwitch
from hey_reachy.devices.ears.phrase import Phrase
from hey_reachy.devices.ears.recordings import (
    TRAILING_SILENCE_SECONDS,
    read_blocks,
    recording_seconds,
)
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.robot.sound_cards import SoundCards

SILENT_DBFS = -100.0
FAINT_DBFS = -55.0
LEAST_OVER_NOISE_DB = 15.0  # at 10 dB, the rooms benchmark loses many words
MOST_CLIPPED_SHARE = 0.001
QUIET_SECONDS, CALL_SECONDS, PHRASE_SECONDS = 3, 7, 3
EXAMPLES = 5
LONGEST_FILE_SECONDS = 25


def try_room(sound: Samples, listener: Listener, show: Callable[[str], None]) -> bool:
    """Report on one spoken call. Return whether it was heard so well that nothing need change."""
    padded = np.pad(sound, (0, samples_in(TRAILING_SILENCE_SECONDS)))
    blocks = [*to_blocks([padded[:, None]], RATE)]
    heard = next((each for _, each in calls_in(blocks, listener)), None)
    voice = listener.transcriber.voiced_part(sound)
    words = heard.text if heard else listener.transcriber.words_in_recording(blocks)
    noise_dbfs = _dbfs(sound, 25)
    if len(voice):
        dbfs = _dbfs(voice, 90)
        level = f"{dbfs:.0f} dBFS, which is {dbfs - noise_dbfs:.0f} dB above the noise"
        advice = [*_advice(sound, dbfs, noise_dbfs, heard)]
    else:
        level, is_dead = "none was found", noise_dbfs <= SILENT_DBFS
        advice = [f"The microphone {ONLY_ZEROS}" if is_dead else "Come closer, or check MIC_DEV."]
    show(f"Noise: {noise_dbfs:.0f} dBFS")
    show(f"Voice: {level}")
    show(f"Woke:  {'yes' if heard else 'no'}")
    show(f"Heard: {words or 'no words'}\n")
    show("\n".join(advice) or "It hears you well from there.")
    return not advice


def _advice(sound: Samples, dbfs: float, noise_dbfs: float, heard: Heard | None) -> Iterator[str]:
    if np.mean(np.abs(sound) >= CLIPPED) > MOST_CLIPPED_SHARE:
        yield "The sound is so loud that it clips. Lower the microphone's gain in alsamixer."
    if dbfs < FAINT_DBFS:
        yield "Your voice is faint. Raise the microphone's gain in alsamixer, or come closer."
    if dbfs - noise_dbfs < LEAST_OVER_NOISE_DB:
        yield "The room is nearly as loud as you. Move the robot away from the noise."
    if not heard:
        yield f"It missed the wake phrase. Run {command('teach')}, or raise WAKE_SENSITIVITY."
    elif heard.words.is_unsure or not heard.text:
        yield (
            "It was not sure of your words. Move the robot closer, and away from bare walls. "
            "WHISPER_MODEL=small.en hears better, but is slower."
        )


def _dbfs(samples: Samples, percentile: float) -> float:
    power = np.percentile(powers, percentile) if len(powers := block_powers(samples)) else 0.0
    return max(SILENT_DBFS, float(10 * np.log10(power + 1e-20)))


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
