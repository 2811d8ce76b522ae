"""Says the announcements that Home Assistant sends."""

import io
import threading
import time
from dataclasses import dataclass

import httpx
import soundfile

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.fetching import fetch
from hey_reachy.devices.ears.trigger import FollowUps
from hey_reachy.devices.voice.sound import Sound, to_pcm
from hey_reachy.devices.voice.speech import Voice
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.request import Request, Say
from hey_reachy.pipeline.understanding.routing import too_long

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
        return to_pcm(heard.samples)


def _fetch(url: str) -> Sound:
    try:
        most_bytes = 2 * SOUND_RATE * LONGEST_SOUND_SECONDS
        return Sound.read(
            io.BytesIO(fetch(url, most_bytes=most_bytes, seconds=FETCH_SECONDS, trust_env=False))
        )
    except (Unavailable, httpx.InvalidURL, soundfile.SoundFileError) as error:
        raise Unavailable(
            f"Cannot fetch Home Assistant's sound: {error} "
            "Check its local address, under Settings, System, Network."
        ) from error
