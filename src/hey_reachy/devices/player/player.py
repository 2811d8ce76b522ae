"""Plays one track after another. It ducks under a request, under speech and under an alarm."""

import random
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import Full
from queue import Queue as Buffer

import numpy as np

from hey_reachy.core.errors import Unavailable, carrying_on
from hey_reachy.core.threads import in_background, unattended
from hey_reachy.devices.player.decoding import ANSWER_SECONDS
from hey_reachy.devices.voice.mixer import BLOCK_SECONDS, SILENCE
from hey_reachy.devices.voice.sound import Sound
from hey_reachy.devices.voice.speech import LEAST_RING_PERCENT, Voice
from hey_reachy.pipeline.queue.queue import Queue

MOST_BLOCKS = 50
MOST_TRIES = 3  # of tracks in a row that give no sound
AUDIBLE_LEVEL = 0.003
LEVEL_UNDER_US = 0.15
LEVEL_UNDER_A_REQUEST = 0.03  # so low that a singer is not taken for an answer
BEAT_BLOCKS, FEWEST_BEAT_BLOCKS = 80, 15
HOPS_A_BLOCK = 10
TEMPOS = np.arange(70, 140, 0.25) / 60  # beats a second, which the body can follow


class CannotPlay(Unavailable):
    apology = "Sorry, I can't play that right now."


@dataclass(frozen=True)
class Track:
    name: str
    sounds: Callable[[], Iterator[Sound]]
    """Blocks as the mixer takes them. They may block, and raise Unavailable."""
    url: str = ""
    """Where another player can get it."""
    song: Callable[[], str] = str
    """What a station is playing now, if it tells. It may block."""
    is_talk: bool = False
    """It waits where music would duck, so that no words are lost."""
    is_an_alarm: bool = False
    at_the_end: Callable[[], object] = lambda: None


class _Source:
    """A thread of its own fetches the track, a few seconds ahead."""

    def __init__(self, track: Track) -> None:
        self.track, self.is_over, self.blocks = track, threading.Event(), Buffer[Sound](MOST_BLOCKS)
        self.fetching = in_background(self._fetch)

    @property
    def is_spent(self) -> bool:
        return self.is_over.is_set() or (self.fetching.done() and self.blocks.empty())

    def begins(self) -> bool:
        deadline = time.monotonic() + ANSWER_SECONDS
        while self.blocks.empty() and not self.is_spent and time.monotonic() < deadline:
            time.sleep(BLOCK_SECONDS / 10)
        return not self.blocks.empty()

    def _fetch(self) -> None:
        with carrying_on():
            for block in self.track.sounds():
                while not self.is_over.is_set():
                    with suppress(Full):
                        self.blocks.put(block, timeout=10 * BLOCK_SECONDS)
                        break
                else:
                    return


class Player:
    """Any thread may use it."""

    def __init__(self, queue: Queue, voice: Callable[[], Voice]) -> None:
        self.is_paused = False
        self.heard_at = 0.0
        """The monotonic time of its last block that was not silent."""
        self._queue, self._voice = queue, voice
        self._tracks: list[Track] = []
        self._place = self._stops = 0
        self._source: _Source | None = None
        self._changing = threading.Lock()
        self._is_danced_to = False
        self._last: deque[tuple[float, Sound]] = deque(maxlen=BEAT_BLOCKS)

    @property
    def now(self) -> Track | None:
        """It may be paused."""
        return source.track if (source := self._source) and not source.is_spent else None

    @property
    def has_tracks(self) -> bool:
        return bool(self._tracks)

    def play(self, tracks: Sequence[Track], place: int = 0) -> Track:
        """Returns the track once its sound has come. If none comes, what played before goes on."""
        if not self._voice().is_audible:
            raise CannotPlay("Music needs a speaker, and AUDIO_OUT is none or a folder.")
        stops = self._stops
        for at, track in enumerate(tracks[place : place + MOST_TRIES], place):
            if (source := _Source(track)).begins() and stops == self._stops:
                with self._changing:
                    self._end_the_track()
                    self._tracks, self._place, self._source = list(tracks), at, source
                unattended(self._pour, source)
                return track
            source.is_over.set()
        raise CannotPlay("No sound came, or it was stopped first.")

    def skip(self, by: int) -> Track | None:
        """None if there is no such track. By 0 it starts again, also after a stop."""
        place = max(0, self._place + by)
        return self.play(self._tracks, place) if place < len(self._tracks) else None

    def shuffle(self) -> bool:
        """False if there is nothing else to play."""
        with self._changing:
            own = self._tracks[self._place : self._place + 1]
            others = [each for each in self._tracks if each is not own[0]]
            self._tracks, self._place = own + random.sample(others, len(others)), 0
        return bool(others)

    def stop(self) -> None:
        """Also a track that is still being fetched."""
        self._stops += 1
        self._end_the_track()

    def _end_the_track(self) -> None:
        self.is_paused = False
        if source := self._source:
            source.is_over.set()

    @contextmanager
    def danced_to(self) -> Generator[None]:
        """It does not duck during this wake."""
        self._is_danced_to = True
        try:
            yield
        finally:
            self._is_danced_to = False

    def beat(self) -> tuple[float, float] | None:
        """The monotonic time of one beat, and the seconds between two. None until it has played."""
        if len(last := list(self._last)) < FEWEST_BEAT_BLOCKS:
            return None
        hops = (each for _, block in last for each in np.array_split(block.samples, HOPS_A_BLOCK))
        onsets = np.maximum(0, np.diff([each.std() for each in hops], prepend=np.inf))
        seconds = np.arange(-len(onsets), 0) * BLOCK_SECONDS / HOPS_A_BLOCK
        pulses = np.exp(2j * np.pi * np.outer(TEMPOS, seconds)) @ (onsets - onsets.mean())
        best = int(np.abs(pulses).argmax())
        period = float(1 / TEMPOS[best])
        return last[-1][0] + float(np.angle(pulses[best])) / (2 * np.pi) * period, period

    def _pour(self, source: _Source) -> None:
        least = LEAST_RING_PERCENT * source.track.is_an_alarm
        try:
            with carrying_on("The music ends."):
                while not source.is_spent:
                    if self.is_paused:
                        source.is_over.wait(BLOCK_SECONDS)
                    else:
                        cut = threading.Event()
                        self._voice().flow(self._until_a_pause(source, cut), cut, least)
                if not source.is_over.is_set():
                    self.skip(1)
        finally:
            source.is_over.set()
            source.track.at_the_end()

    def _level_for(self, track: Track) -> float:
        queue = self._queue
        if queue.is_held:
            return LEVEL_UNDER_A_REQUEST
        is_wanted = (queue.busy and not self._is_danced_to) or self._voice().saying
        return LEVEL_UNDER_US if is_wanted or (queue.is_ringing and not track.is_an_alarm) else 1

    def _until_a_pause(self, source: _Source, cut: threading.Event) -> Iterator[Sound]:
        """Silence fills each gap, as speech is heard only while blocks come."""
        ends_at, level, voice = 0.0, 0.0, self._voice()
        while not (source.is_spent or self.is_paused) and voice is self._voice():
            before, level = level, self._level_for(source.track)
            if level == LEVEL_UNDER_A_REQUEST < before:  # at once, as the request has begun
                before = level
                cut.set()
            must_wait = source.blocks.empty() or (source.track.is_talk and level < 1)
            block = SILENCE if must_wait else source.blocks.get()
            ends_at = max(ends_at, time.monotonic()) + block.seconds
            self._last.append((ends_at, block))
            if block.samples.std() > AUDIBLE_LEVEL:
                self.heard_at = time.monotonic()
            fading = np.linspace(before, level, len(block.samples), dtype=np.float32)
            yield Sound(block.samples * fading, block.rate)
        self._last.clear()
        if source.is_over.is_set() and not voice.saying:
            cut.set()
