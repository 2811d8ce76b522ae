"""The two emotion tools."""

from dataclasses import dataclass

from strands import ToolContext, tool

from hey_reachy.body.emotions import Emotion
from hey_reachy.body.mover import Mover
from hey_reachy.language.emotion_picker import EmotionPicker
from hey_reachy.language.locale import phrases, reply
from hey_reachy.language.wording import listed
from hey_reachy.skills.plan import Call, Steps, Wording
from hey_reachy.skills.skill import SlotReader, skill
from hey_reachy.skills.stopping import wake_over
from hey_reachy.voice.speech import Voice
from hey_reachy.voice.text import clean_reply

MOST_NAMED = 6


def _some_moves(result: str) -> str:
    moves = result.partition(": ")[2].rstrip(".").split(", ")
    stems = list(dict.fromkeys(move.rstrip("0123456789") for move in moves))
    spread = stems[:: max(1, len(stems) // MOST_NAMED)][:MOST_NAMED]
    return clean_reply(reply("emotion_moves", count=len(moves), names=listed(spread)))


@dataclass(eq=False)
class EmotionTools:
    body: Mover
    voice: Voice
    emotions: dict[str, Emotion]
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

    def _read(self, wording: Wording) -> Steps:
        name = self.picker.asked_for(wording.attempts[-1], wording.context)
        return (Call("play_emotion", {"name": name}),)

    @skill(effect="shows", read=_read)
    @tool(context=True)
    def play_emotion(self, tool_context: ToolContext, name: str) -> str:
        """Show a feeling by playing one emotion move.

        Args:
            name: one of the emotion move names
        """
        emotion = self._find(name.strip())
        with self.voice.sound_effect(emotion.sound) as sound:
            self.body.play(
                emotion.move.facing_as,
                wake_over(tool_context),
                on_start=sound.start,
                come_back=True,
            )
        return f"Played the emotion {emotion.name}."

    @skill(effect="reads", say=_some_moves)
    @tool
    def list_emotion_moves(self) -> str:
        """List the names of the emotion moves."""
        return f"Emotion moves: {', '.join(self.emotions)}."

    def _find(self, name: str) -> Emotion:
        # The library numbers its variants, and "sad" can only mean one of those.
        for spelling in (name, name.lower(), f"{name.lower()}1"):
            if spelling in self.emotions:
                return self.emotions[spelling]
        raise ValueError(
            f"There is no emotion move {name[:40]!r}. Valid names: {', '.join(self.emotions)}."
        )
