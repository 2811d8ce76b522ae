"""Streams one request to the server while it is spoken, and takes the server's words for it."""

import base64
import time

import numpy as np
from numpy.typing import NDArray

from hey_reachy.features.realtime.connecting import ServerLost
from hey_reachy.features.realtime.session import Session

RATE = 16_000  # what the protocol means by a rate of null
SILENCE_SECONDS = 1.0  # the server ends a turn only on silence
OPEN_SECONDS, WORDS_SECONDS = 3.0, 6.0
START_SECONDS = 0.5  # the server takes a very short word for no speech at all
SETTLE_SECONDS = 0.05


def send_sound(session: Session, samples: NDArray[np.float32]) -> None:
    if len(samples):
        pcm = (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
        session.send("input_audio_buffer.append", audio=base64.b64encode(pcm).decode())


def words_heard(session: Session) -> str:
    """Once the speech has ended. Empty if the server heard none, or not all of it."""
    send_sound(session, np.zeros(round(SILENCE_SECONDS * RATE), np.float32))
    ended_at = time.monotonic()
    pieces: dict[str, str | None] = {}
    while True:
        event = session.receive(SETTLE_SECONDS)
        kind, now = event["type"] if event else "", time.monotonic()
        if event and kind.endswith("speech_started"):
            pieces[event.get("item_id", "")] = None
        elif event and kind.endswith("input_audio_transcription.completed"):
            pieces[event.get("item_id", "")] = str(event.get("transcript") or "")
        elif kind.endswith("input_audio_transcription.failed"):
            return ""
        if now > ended_at + (WORDS_SECONDS if session.opened_at else OPEN_SECONDS):
            raise ServerLost("it is too slow")
        may_yet_start = not pieces and now < max(ended_at, session.opened_at or now) + START_SECONDS
        if not (event or may_yet_start or None in pieces.values()):
            break
    for item in pieces:  # the model gets these words with their context, after the earlier turns
        session.send("conversation.item.delete", item_id=item)
    return " ".join(filter(None, pieces.values())).strip()
