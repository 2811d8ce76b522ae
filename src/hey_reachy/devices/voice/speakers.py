"""Where sound goes: a sound card, or a folder of WAV files."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray
from reachy_mini.media.audio_utils import resolve_speaker_eq_gains

from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.storage import keep_newest
from hey_reachy.core.threads import in_background
from hey_reachy.devices.robot.sound_cards import SoundCards
from hey_reachy.devices.voice.sound import Sound

BAND_HERTZ = 29.6 * 2.0 ** np.arange(10)  # those of GStreamer's equalizer-10bands
ROBOT_RATE = 16_000
STALL_SECONDS = 3.0
POLL_SECONDS = 0.01
LONGEST_TURN_SECONDS = 70.0  # an emotion's sound may have the speaker
LAG_SECONDS = 0.1
AHEAD_SECONDS = 0.3  # of music, and so the delay of whatever is mixed into it
MOST_SAVED_REPLIES = 1000
Frames = NDArray[np.float32]


def equalised(sound: Sound) -> Sound:
    """With the owner's gains, if they have set any for the daemon. It keeps its peak."""
    if not sound.samples.any():
        return sound
    size = 2 ** int(np.ceil(np.log2(len(sound.samples) + sound.rate // 10)))  # room to ring out
    octaves = np.log2(np.maximum(np.fft.rfftfreq(size, 1 / sound.rate), 1))
    decibels = np.interp(octaves, np.log2(BAND_HERTZ), resolve_speaker_eq_gains())
    shaped = np.fft.irfft(np.fft.rfft(sound.samples, size) * 10 ** (decibels / 20))
    shaped = shaped[: len(sound.samples)] * np.abs(sound.samples).max() / np.abs(shaped).max()
    return Sound(shaped.astype(np.float32), sound.rate)


class Speaker(Protocol):
    name: str
    audible: bool

    def play(self, sounds: Iterable[Sound], stop: threading.Event) -> None:
        """Play the parts of one reply as they come. Return at its end, or once `stop` is set."""

    def flow(self, sounds: Iterator[Sound], cut: threading.Event) -> None:
        """Play the parts of one long sound with no gaps. It takes each shortly before its turn.

        Each time that `cut` is set, it drops what it has taken and not yet played.
        """

    def shaped(self, sound: Sound) -> Sound:
        """As `play` would make it sound."""
        return sound


def open_speaker(cards: SoundCards, audio_out: str | None) -> Speaker:
    if audio_out and ("/" in audio_out or Path(audio_out).is_dir()):
        return FolderSpeaker(Path(audio_out).expanduser())
    try:
        return DeviceSpeaker(cards, audio_out)
    except Unavailable as error:
        raise Unavailable(
            f"{error} Plug in the robot, or set AUDIO_OUT to a device or a folder like ./replies."
        ) from error


class DeviceSpeaker(Speaker):
    """It is looked for at each sound, as at boot a USB card may come after us."""

    audible = True

    def __init__(self, cards: SoundCards, wanted: str | None, *, is_present: bool = True) -> None:
        self.name = cards.find("output", wanted).name if is_present else wanted or "the speaker"
        self._cards = cards
        self._wanted = wanted
        self._is_well, self._is_robots = True, False
        self._one_at_a_time = threading.Lock()

    def play(self, sounds: Iterable[Sound], stop: threading.Event) -> None:
        for sound in sounds:
            # A frozen sound server holds PortAudio's own calls, so they get a thread.
            patience = LONGEST_TURN_SECONDS if self._is_well else 1
            if not self._one_at_a_time.acquire(timeout=patience):
                raise self._frozen()
            playing = in_background(self._play, sound, stop)
            playing.add_done_callback(lambda _: self._one_at_a_time.release())
            deadline = time.monotonic() + sound.seconds + 2 * STALL_SECONDS
            while not wait([playing], POLL_SECONDS).done:
                if stop.is_set():
                    deadline = min(deadline, time.monotonic() + STALL_SECONDS)
                if time.monotonic() > deadline:
                    self._is_well = False
                    raise self._frozen()
            playing.result()
            self._is_well = True

    def flow(self, sounds: Iterator[Sound], cut: threading.Event) -> None:
        coming: deque[Frames] = deque()  # `_paced` bounds it

        def fill(block: Any, frames: int, *_: object) -> None:  # on PortAudio's thread
            block[:], filled = 0, 0
            with suppress(IndexError):  # nothing has come, or a cut has dropped it
                while filled < frames:
                    part = coming.popleft()
                    if len(part) > frames - filled:
                        coming.appendleft(part[frames - filled :])
                    block[filled : filled + len(part)] = part[: frames - filled]
                    filled += len(part)

        if not self._one_at_a_time.acquire(timeout=LONGEST_TURN_SECONDS):
            raise self._frozen()
        try:
            with self._cards.stream("output", self._wanted, fill) as (device, stream):
                self._is_robots = device.is_robots
                stream.start()
                for frames in _paced(sounds, device.rate, device.channels, cut, coming.clear):
                    if sum(map(len, tuple(coming))) > STALL_SECONDS * device.rate:
                        raise TimeoutError("it stopped taking sound")
                    coming.append(frames)
        finally:
            self._one_at_a_time.release()

    def shaped(self, sound: Sound) -> Sound:
        return equalised(sound) if self._is_robots else sound

    def _frozen(self) -> Unavailable:
        return Unavailable(f"The speaker {self.name} does not answer. Check its cable and server.")

    def _play(self, sound: Sound, stop: threading.Event) -> None:
        from sounddevice import CallbackStop

        if stop.is_set():
            return
        remaining = np.zeros((0, 1), np.float32)

        def fill(block: Any, frames: int, *_: object) -> None:  # on PortAudio's thread
            nonlocal remaining
            part, remaining = remaining[:frames], remaining[frames:]
            block[: len(part)] = part
            block[len(part) :] = 0
            if not len(part):
                raise CallbackStop

        deadline = time.monotonic() + sound.seconds + STALL_SECONDS
        with self._cards.stream("output", self._wanted, fill) as (device, stream):
            sound = equalised(sound) if device.is_robots else sound
            remaining = sound.frames(device.rate, device.channels)
            stream.start()
            while stream.active and not stop.wait(POLL_SECONDS):
                if time.monotonic() > deadline:
                    raise TimeoutError("it stopped taking sound")


class RobotSpeaker(Speaker):
    """Through the SDK's media, which neither resamples nor tells when a sound has ended."""

    name = "the robot's, through the SDK"
    audible = True

    def __init__(self, media: Callable[[], Any]) -> None:
        self._media = media
        self._one_at_a_time = threading.Lock()

    def play(self, sounds: Iterable[Sound], stop: threading.Event) -> None:
        for sound in sounds:
            with self._turn() as (media, rate, channels):
                media.push_audio_sample(sound.frames(rate, channels))
                if stop.wait(sound.seconds + LAG_SECONDS):
                    media.audio.clear_player()  # `stop_playing` would stop the microphone too

    def flow(self, sounds: Iterator[Sound], cut: threading.Event) -> None:
        with self._turn() as (media, rate, channels):
            for frames in _paced(sounds, rate, channels, cut, media.audio.clear_player):
                media.push_audio_sample(frames)

    @contextmanager
    def _turn(self) -> Iterator[tuple[Any, int, int]]:
        if (media := self._media()) is None:
            raise Unavailable("The robot's speaker is out of reach. Check the robot's network.")
        with self._one_at_a_time:  # bounded by the sound's length
            rate, channels = media.get_output_audio_samplerate(), media.get_output_channels()
            media.start_playing()
            yield media, rate, channels


def _paced(
    sounds: Iterator[Sound],
    rate: int,
    channels: int,
    cut: threading.Event,
    drop: Callable[[], object],
) -> Iterator[Frames]:
    """For a device of that rate, each a little before it must sound. It ends when the last has."""
    resampler, ends_at = None, 0.0
    for sound in sounds:
        if cut.is_set():
            cut.clear()
            drop()
            ends_at = 0.0
        resampler = resampler or soxr.ResampleStream(sound.rate, rate, 1)
        samples = np.clip(resampler.resample_chunk(sound.samples), -1, 1)
        yield np.repeat(samples[:, None], channels, axis=1)
        ends_at = max(ends_at, time.monotonic()) + sound.seconds
        time.sleep(max(0, ends_at - AHEAD_SECONDS - time.monotonic()))
    if cut.wait(ends_at + LAG_SECONDS - time.monotonic()):
        drop()


class FolderSpeaker(Speaker):
    audible = False

    def __init__(self, folder: Path) -> None:
        self.name = f"WAV files in {folder}"
        self._folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"AUDIO_OUT: cannot make the folder {folder}: {error}") from error

    def play(self, sounds: Iterable[Sound], stop: threading.Event) -> None:
        if not (parts := [sound.frames(ROBOT_RATE, 1) for sound in sounds]):
            return
        path = self._folder / f"reply-{datetime.now():%Y%m%d-%H%M%S-%f}.wav"
        partial = self._folder / "reply.part"
        try:
            soundfile.write(partial, np.concatenate(parts), ROBOT_RATE, format="WAV")
            partial.replace(path)
            keep_newest(path, "reply-*-*-*.wav", MOST_SAVED_REPLIES)
        except (OSError, soundfile.SoundFileError) as error:
            raise Unavailable(f"AUDIO_OUT: cannot write {path}: {error}") from error

    def flow(self, sounds: Iterator[Sound], cut: threading.Event) -> None:
        raise Unavailable("AUDIO_OUT is a folder, which keeps only replies.")
