"""The emotion tools."""

from dataclasses import dataclass

from strands import ToolContext

from hey_reachy.features.body.mover import Mover
from hey_reachy.features.emotions.library import Emotion, Emotions
from hey_reachy.features.emotions.picker import EmotionPicker
from hey_reachy.features.voice.speech import Voice
from hey_reachy.language.locale import phrases, result_words
from hey_reachy.language.prose import clean_reply
from hey_reachy.language.wording import listed
from hey_reachy.skills.plan import Call, Steps
from hey_reachy.skills.result import Motion, Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.stopping import wake_over
from hey_reachy.skills.toolbox import built_in
from hey_reachy.skills.wording import Wording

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
        stems = list(dict.fromkeys(name.rstrip("0123456789") for name in self.names))
        spread = listed(stems[:: max(1, len(stems) // MOST_NAMED)][:MOST_NAMED])
        return clean_reply(result_words("some_moves", count=len(self.names), names=spread))


@dataclass(eq=False)
class EmotionSkills:
    body: Mover
    voice: Voice
    emotions: Emotions
    picker: EmotionPicker

    @property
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
        emotion = self._find(name.strip())
        with self.voice.sound_effect(emotion.sound) as start_sound:
            self.body.play(
                emotion.move.facing_as,
                wake_over(tool_context),
                on_start=start_sound,
                come_back=True,
            )
        return EmotionPlayed(emotion_name=emotion.name)

    @built_in(effect="reads", is_open_to_guests=True)
    def list_emotion_moves(self) -> Result:
        """List the names of the emotion moves."""
        return EmotionMoves(names=list(self.emotions))

    @built_in(effect="reads", is_open_to_guests=True)
    def stop_emotion(self) -> Result:
        """Make sure that no emotion move is playing."""
        return Sentence(words=result_words("no_emotion"), is_spoken=False)

    def _find(self, name: str) -> Emotion:
        # The library numbers its variants, and "sad" can only mean one of those.
        for spelling in (name, name.lower(), f"{name.lower()}1"):
            if spelling in self.emotions:
                return self.emotions[spelling]
        raise ValueError(
            f"There is no emotion move {name[:40]!r}. Valid names: {', '.join(self.emotions)}."
        )
