"""Says and plays what Home Assistant sends, in the queue like any other request."""

import io
import threading
import time
from dataclasses import dataclass

import httpx
import numpy as np
import soundfile

from hey_reachy.core.errors import TooLong, Unavailable
from hey_reachy.features.ears.follow_ups import FollowUps
from hey_reachy.features.planning.routing import too_long
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Say
from hey_reachy.features.voice.sound import Sound
from hey_reachy.features.voice.speech import Voice

SOUND_RATE = 22_050
LONGEST_SOUND_SECONDS = 60
FETCH_SECONDS = 20.0
STALE_SECONDS = 120.0
LONGEST_TURN_SECONDS = 280.0  # Home Assistant waits for 300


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
