"""Plays music or radio that Home Assistant sends. It pauses for a request and for an alarm."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from queue import Empty, Full
from queue import Queue as Buffer

import av

from hey_reachy.core.errors import Unavailable, carrying_on
from hey_reachy.core.threads import in_background, unattended
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.satellite.announcer import FETCH_SECONDS, SOUND_RATE
from hey_reachy.features.voice.sound import Sound
from hey_reachy.features.voice.speech import Voice

BLOCK_SECONDS = 0.1
MOST_BLOCKS = 50


class Player:
    """Any thread may use it. One thread fetches the sound, and another plays it."""

    def __init__(self, queue: Queue, voice: Voice) -> None:
        self._queue = queue
        self._voice = voice
        self._is_over = threading.Event()
        self._is_over.set()

    @property
    def is_playing(self) -> bool:
        return not self._is_over.is_set()

    def play(self, url: str, at_the_end: Callable[[], object]) -> None:
        self.stop()
        self._is_over = is_over = threading.Event()
        unattended(self._play, url, is_over).add_done_callback(lambda _: at_the_end())

    def stop(self) -> None:
        self._is_over.set()

    def _play(self, url: str, is_over: threading.Event) -> None:
        blocks = Buffer[Sound](MOST_BLOCKS)
        fetching = in_background(_fetch, url, blocks, is_over)
        try:
            with carrying_on("Home Assistant's music is not played."):
                while not (is_over.wait(BLOCK_SECONDS) or (fetching.done() and blocks.empty())):
                    if not self._must_pause():
                        self._voice.flow(self._until_a_pause(blocks, fetching, is_over), is_over)
                if fetching.done():
                    fetching.result()
        finally:
            is_over.set()

    def _must_pause(self) -> bool:
        return self._queue.is_wanted or self._queue.is_ringing

    def _until_a_pause(
        self, blocks: Buffer[Sound], fetching: Future[None], is_over: threading.Event
    ) -> Iterator[Sound]:
        while not (self._must_pause() or is_over.is_set() or (fetching.done() and blocks.empty())):
            with suppress(Empty):
                yield blocks.get(timeout=BLOCK_SECONDS)


def _fetch(url: str, blocks: Buffer[Sound], is_over: threading.Event) -> None:
    """The address can hold a token, so no message names it."""
    resampler = av.AudioResampler("flt", "mono", SOUND_RATE, round(BLOCK_SECONDS * SOUND_RATE))
    options = {"protocol_whitelist": "http,https,tcp,tls", "http_proxy": ""}
    try:
        with closing(av.open(url, "r", options=options, timeout=FETCH_SECONDS)) as stream:
            for frame in (e for whole in stream.decode(audio=0) for e in resampler.resample(whole)):
                while not is_over.is_set():
                    with suppress(Full):
                        blocks.put(Sound(frame.to_ndarray()[0], SOUND_RATE), timeout=BLOCK_SECONDS)
                        break
                else:
                    return
    except (av.FFmpegError, IndexError) as error:
        raise Unavailable(f"Cannot fetch the sound ({type(error).__name__}).") from None
