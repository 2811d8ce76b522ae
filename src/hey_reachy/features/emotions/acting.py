"""Acts a story out while it is told."""

import logging
import threading
from concurrent.futures import Future

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.events import Subscriber, ToolFinished, ToolUse
from hey_reachy.core.threads import unattended
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.emotions.library import Emotions
from hey_reachy.features.emotions.picker import EmotionPicker
from hey_reachy.features.emotions.skills import EmotionPlayed

log = logging.getLogger(__name__)


class Acting:
    """It lasts for one wake. The voice's thread calls `show`."""

    def __init__(
        self, body: Mover, emotions: Emotions, picker: EmotionPicker, publish: Subscriber
    ) -> None:
        self.uses: list[ToolUse] = []
        self._body = body
        self._emotions = emotions
        self._picker = picker
        self._publish = publish
        self._over = threading.Event()
        self._playing: Future[None] | None = None

    def show(self, sentence: str) -> None:
        """A move that is still playing is left to end. Its own sound would drown the words."""
        if not self._playing or self._playing.done():
            self._playing = unattended(self._play, sentence)

    def end(self) -> None:
        self._over.set()

    def _play(self, sentence: str) -> None:
        def report() -> None:
            result = EmotionPlayed(emotion_name=name)
            use = ToolUse(
                "play_emotion", {"name": name}, True, result.text, result.kind, result.model_dump()
            )
            self.uses.append(use)
            self._publish(ToolFinished(tool=use))

        name = self._picker.suiting(sentence)
        try:
            move = self._emotions[name].move.facing_as
            self._body.play(move, self._over, on_start=report, come_back=True)
        except AssistantError as error:  # the story goes on without the robot
            log.debug("A sentence has no move. %s", error)
