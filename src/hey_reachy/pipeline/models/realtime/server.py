"""The realtime server, as the listener and the wakes use it. Between wakes it is not connected."""

import logging
import threading
import time
from functools import partial

import numpy as np
from numpy.typing import NDArray

from hey_reachy.pipeline.models.backends import Backend
from hey_reachy.pipeline.models.realtime.model import RealtimeModel
from hey_reachy.pipeline.models.realtime.session import ServerLost, Session, open_socket
from hey_reachy.pipeline.models.realtime.sound import send_sound, words_heard
from hey_reachy.pipeline.models.settings import RealtimeSettings
from hey_reachy.pipeline.profiles.choice import ProfileChoice
from hey_reachy.pipeline.profiles.profile import REALTIME_VOICES

log = logging.getLogger(__name__)

REST_SECONDS = 5.0
REMEDY = "Check the realtime server."


class RealtimeServer:
    """The listener's thread opens a session and fills it. The wake that follows takes it over."""

    def __init__(self, settings: RealtimeSettings, profiles: ProfileChoice) -> None:
        self._settings, self._profiles = settings, profiles
        self._hearing: Session | None = None
        self._heard: Session | None = None
        self._handing_over = threading.Lock()
        self._rests_until = 0.0

    @property
    def is_usable(self) -> bool:
        is_on = self._settings.hf_realtime_connection_mode is not None
        return is_on and time.monotonic() > self._rests_until

    def begin_hearing(self) -> None:
        self.close()
        self._hearing = self._open() if self.is_usable else None

    def hear(self, samples: NDArray[np.float32]) -> None:
        if self._hearing:
            send_sound(self._hearing, samples)

    def stop_hearing(self) -> None:
        if session := self._hearing:
            self._hearing = None
            session.close()

    def words(self) -> str:
        """The server's, for the speech that has just ended. Empty if it has none."""
        session, self._hearing = self._hearing, None
        if not session:
            return ""
        try:
            words = words_heard(session)
        except ServerLost as error:
            log.warning("%s The local loop takes over.", error)
            self._rest()
            session.close()
            return ""
        with self._handing_over:
            self._heard = session
        return words

    def backend(self) -> Backend:
        """For one wake, which must close its model."""
        model = RealtimeModel(self._take_session, self._rest)
        name = str(self._settings.hf_realtime_connection_mode)
        return Backend("realtime", name, model, REMEDY, lambda *_: model)

    def close(self) -> None:
        self.stop_hearing()
        if session := self._take_heard():
            session.close()

    def _rest(self) -> None:
        self._rests_until = time.monotonic() + REST_SECONDS

    def _take_heard(self) -> Session | None:
        with self._handing_over:
            session, self._heard = self._heard, None
        return session

    def _take_session(self) -> Session:
        if not self.is_usable:  # the wake began before the speech had ended
            raise ServerLost("it was lost during the request")
        session = self._take_heard()
        return session if session and not session.is_over else self._open()

    def _open(self) -> Session:
        settings, pcm = self._settings, {"type": "audio/pcm", "rate": None}
        own = self._profiles.current().voice
        voice = own if own in REALTIME_VOICES else settings.realtime_voice
        language = settings.realtime_transcription_language
        hearing = {
            "format": pcm,
            "transcription": {"model": "gpt-4o-transcribe", "language": language},
            # It answers only when asked: code may have the answer, or more tools to offer.
            "turn_detection": {"type": "server_vad", "create_response": False},
        }
        speaking = {"format": pcm} | ({"voice": voice} if voice else {})
        session = Session(partial(open_socket, settings))
        audio = {"input": hearing, "output": speaking}
        session.send("session.update", session={"type": "realtime", "audio": audio})
        return session
