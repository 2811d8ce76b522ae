"""The realtime server, as the listener and the wakes use it."""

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
    """A session opens when the model is first needed. The listener and the wakes share it."""

    def __init__(self, settings: RealtimeSettings, profiles: ProfileChoice) -> None:
        self._settings, self._profiles = settings, profiles
        self._spare: Session | None = None
        self._handing_over = threading.Lock()
        self._rests_until = 0.0

    @property
    def is_usable(self) -> bool:
        is_on = self._settings.hf_realtime_connection_mode is not None
        return is_on and time.monotonic() > self._rests_until

    @property
    def is_foreign(self) -> bool:
        """Whether the owner speaks to it in a language that the robot itself does not read."""
        language = self._settings.realtime_transcription_language.lower()
        return self.is_usable and not language.startswith("en")

    def words_in(self, samples: NDArray[np.float32]) -> str:
        """Empty if the server has none."""
        session = None
        try:
            send_sound(session := self._take_session(), samples)
            words = words_heard(session)
        except ServerLost as error:
            log.warning("%s The local loop takes over.", error)
            self._rest(error)
            if session:
                session.close()
            return ""
        self._swap(session)
        return words

    def backend(self) -> Backend:
        """For one wake, which must close its model."""
        model = RealtimeModel(self._take_session, self._swap, self._rest)
        name = str(self._settings.hf_realtime_connection_mode)
        return Backend("realtime", name, model, REMEDY, lambda *_: model)

    def close(self) -> None:
        self._swap(None)

    def _rest(self, cause: ServerLost) -> None:
        until = time.monotonic() + max(REST_SECONDS, cause.wait_seconds)
        self._rests_until = max(self._rests_until, until)

    def _swap(self, session: Session | None) -> None:
        """Keeps it for the next turn."""
        with self._handing_over:
            self._spare, old = session, self._spare
        if old:
            old.close()

    def _take_session(self) -> Session:
        if not self.is_usable:  # the wake began before the speech had ended
            raise ServerLost("it was lost during the request")
        with self._handing_over:
            session, self._spare = self._spare, None
        if not session or session.is_over:
            session = Session(partial(open_socket, self._settings))
        session.wipe()
        self._set_up(session)
        return session

    def _set_up(self, session: Session) -> None:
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
        audio = {"input": hearing, "output": speaking}
        session.send("session.update", session={"type": "realtime", "audio": audio})
