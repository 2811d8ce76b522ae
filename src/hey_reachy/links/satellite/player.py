"""Says and plays what Home Assistant sends: announcements, music and radio.

Music pauses for a request and for an alarm.
"""

import io
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass
from queue import Empty, Full
from queue import Queue as Buffer

import av
import httpx
import numpy as np
import soundfile

from hey_reachy.core.errors import TooLong, Unavailable, carrying_on
from hey_reachy.core.threads import in_background, unattended
from hey_reachy.devices.ears.trigger import FollowUps
from hey_reachy.devices.voice.sound import Sound
from hey_reachy.devices.voice.speech import Voice
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.request import Request, Say
from hey_reachy.pipeline.understanding.routing import too_long

SOUND_RATE = 22_050
LONGEST_SOUND_SECONDS = 60
FETCH_SECONDS = 20.0
STALE_SECONDS = 120.0
LONGEST_TURN_SECONDS = 280.0  # Home Assistant waits for 300
BLOCK_SECONDS = 0.1
MOST_BLOCKS = 50


@dataclass(frozen=True)
class Announcer:
    queue: Queue
    voice: Voice
    follow_ups: FollowUps

    def announce(self, text: str, *sound_urls: str) -> bool:
        """Return when it is over, with whether all of it was given."""

        def play(stop: threading.Event) -> None:
            for url in filter(None, sound_urls):
                self.voice.play(_fetch(url), stop)

        action = too_long(text) or Say(text, opening=play)
        request = Request("home", text, action, expires_at=time.monotonic() + STALE_SECONDS)
        self.queue.submit(request)
        is_over = request.finished.wait(LONGEST_TURN_SECONDS)
        return is_over and request.started.is_set() and not request.stop.is_set()

    def answer(self) -> bytes:
        """What is said next, as 16-bit samples. With no words, no sound leaves the robot."""
        heard = self.follow_ups.borrow()
        if not heard or not heard.text or heard.words.is_unsure:
            return b""
        return (heard.samples * 32767).astype(np.int16).tobytes()


def _fetch(url: str) -> Sound:
    """The address can hold a token, so no message names it."""
    data, deadline = io.BytesIO(), time.monotonic() + FETCH_SECONDS
    try:
        with httpx.stream("GET", url, timeout=FETCH_SECONDS, trust_env=False) as response:
            for chunk in response.raise_for_status().iter_bytes():
                data.write(chunk)
                if data.tell() > 2 * SOUND_RATE * LONGEST_SOUND_SECONDS:
                    raise TooLong(f"Home Assistant's sound is over {LONGEST_SOUND_SECONDS} s.")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("It comes too slowly.")
        data.seek(0)
        return Sound.read(data)
    except (httpx.HTTPError, httpx.InvalidURL, soundfile.SoundFileError) as error:
        raise Unavailable(
            f"Cannot fetch Home Assistant's sound ({type(error).__name__}). "
            "Check its local address, under Settings, System, Network."
        ) from error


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
        fetching = in_background(_stream, url, blocks, is_over)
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


def _stream(url: str, blocks: Buffer[Sound], is_over: threading.Event) -> None:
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
