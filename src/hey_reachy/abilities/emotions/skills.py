"""The emotion tools, and acting a story out while it is told."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from strands import ToolContext

from hey_reachy.abilities.emotions.library import Emotions
from hey_reachy.abilities.emotions.picker import EmotionPicker, stem_of
from hey_reachy.core.errors import AssistantError
from hey_reachy.core.events import Subscriber, ToolFinished, ToolUse
from hey_reachy.core.threads import unattended
from hey_reachy.devices.body.mover import Mover
from hey_reachy.devices.voice.speech import Voice
from hey_reachy.skills.built_in import SkillGroup, built_in, wake_over
from hey_reachy.skills.plan import Call, Steps
from hey_reachy.skills.result import Motion, Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.wording import Wording
from hey_reachy.wiring.openings import Feelings
from hey_reachy.words.locale import phrases, result_words
from hey_reachy.words.prose import clean_reply
from hey_reachy.words.wording import listed

log = logging.getLogger(__name__)

MOST_NAMED = 6


class EmotionPlayed(Motion):
    emotion_name: str

    @property
    def kind(self) -> str:
        return "emotion"


class EmotionMoves(Result):
    names: list[str]

    @property
    def text(self) -> str:
        return result_words("emotion_moves", names=", ".join(self.names))

    @property
    def spoken(self) -> str:
        stems = list(dict.fromkeys(map(stem_of, self.names)))
        spread = listed(stems[:: max(1, len(stems) // MOST_NAMED)][:MOST_NAMED])
        return clean_reply(result_words("some_moves", count=len(self.names), names=spread))


@dataclass(eq=False)
class EmotionSkills(SkillGroup):
    table = "emotions"
    body: Mover
    voice: Voice
    emotions: Emotions
    picker: EmotionPicker

    def slots(self) -> dict[str, SlotReader]:
        def among(names: set[str]) -> SlotReader:
            return lambda text: self.picker.named(text) if text in names else None

        names = set(self.picker.names)
        return {
            "emotion": among(names),
            "feeling": among(names - phrases("everyday_emotions").all),
            "emotion_verb": among(names & phrases("emotion_verbs").all),
        }

    def _bind(self, wording: Wording) -> Steps:
        name = self.picker.asked_for(wording.take_all(but=("time", "condition")))
        return (Call("play_emotion", {"name": name}),)

    @built_in(effect="shows", bind=_bind)
    def play_emotion(self, tool_context: ToolContext, name: str) -> Result:
        """Show a feeling by playing one emotion move.

        Args:
            name: one of the emotion move names
        """
        name = self._known_as(name.strip())
        emotion = self.emotions[name]
        with self.voice.sound_effect(emotion.sound) as start_sound:
            plan = emotion.move.facing_as
            self.body.play(plan, wake_over(tool_context), on_start=start_sound, come_back=True)
        return EmotionPlayed(emotion_name=name)

    @built_in(effect="reads", is_open_to_guests=True)
    def list_emotion_moves(self) -> Result:
        """List the names of the emotion moves."""
        return EmotionMoves(names=list(self.emotions))

    @built_in(effect="reads", is_open_to_guests=True)
    def stop_emotion(self) -> Result:
        """Make sure that no emotion move is playing."""
        return Sentence(words=result_words("no_emotion"), is_spoken=False)

    def _known_as(self, name: str) -> str:
        # The library numbers its variants, and "sad" can only mean one of those.
        for spelling in (name, name.lower(), f"{name.lower()}1"):
            if spelling in self.emotions:
                return spelling
        raise ValueError(
            f"There is no emotion move {name[:40]!r}. Valid names: {', '.join(self.emotions)}."
        )


@dataclass(eq=False)
class Acting:
    """It lasts for one wake. The voice's thread calls `show`."""

    body: Mover
    emotions: Emotions
    picker: EmotionPicker
    publish: Subscriber
    uses: list[ToolUse] = field(default_factory=list)
    _over: threading.Event = field(default_factory=threading.Event)
    _playing: Future[None] | None = None

    def show(self, sentence: str) -> None:
        """A move that is still playing is left to end. Its own sound would drown the words."""
        if not self._playing or self._playing.done():
            self._playing = unattended(self._play, sentence)

    def end(self) -> None:
        self._over.set()

    def _play(self, sentence: str) -> None:
        def report() -> None:
            self.uses.append(use)
            self.publish(ToolFinished(tool=use))

        name = self.picker.suiting(sentence)
        result = EmotionPlayed(emotion_name=name)
        use = ToolUse("play_emotion", {"name": name}, True, result.text, result.kind, dict(result))
        try:
            move = self.emotions[name].move.facing_as
            self.body.play(move, self._over, on_start=report, come_back=True)
        except AssistantError as error:  # the story goes on without the robot
            log.debug("A sentence has no move. %s", error)


class PlayedFeelings(Feelings):
    def __init__(
        self, body: Callable[[], Mover], emotions: Emotions, picker: EmotionPicker
    ) -> None:
        self.names, self._picker = tuple(emotions), picker
        self._body, self._emotions = body, emotions

    def move_for(self, sentence: str) -> str:
        return self._picker.suiting(sentence)

    def actor(self, publish: Subscriber) -> Acting:
        return Acting(self._body(), self._emotions, self._picker, publish)
