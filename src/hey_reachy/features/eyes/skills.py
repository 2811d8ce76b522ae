"""The tool that looks, and its twin under the name that Pollen's app has for it."""

from dataclasses import dataclass

from hey_reachy.core.errors import require_short
from hey_reachy.core.mode import Mode
from hey_reachy.features.eyes.sight import Sight
from hey_reachy.language.prose import clean_reply
from hey_reachy.skills.plan import Call, Steps, Wording
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.toolbox import built_in

DEFAULT_QUESTION = "Describe what you see in one short sentence."
MAX_QUESTION_CHARS = 2000


class Vision(Result):
    vision_question: str
    vision_answer: str

    @property
    def text(self) -> str:
        return self.vision_answer

    @property
    def spoken(self) -> str:
        return clean_reply(self.vision_answer)


@dataclass(eq=False)
class EyeSkills:
    sight: Sight
    mode: Mode

    def _read(self, wording: Wording) -> Steps:
        question = " ".join([wording.context or wording.text, *wording.corrections])
        return (Call("look_and_describe", {"question": question}),)

    @built_in(effect="reads", read=_read)
    async def look_and_describe(self, question: str = "") -> Result:
        """See through the camera, and describe the view or answer a question about it.

        Args:
            question: what to find out, default empty
        """
        return await self._answer(question)

    @built_in(effect="reads")
    async def camera(self, question: str = "") -> Result:
        """Take a picture, and answer a question about it.

        Args:
            question: what to find out, default empty
        """
        return await self._answer(question)

    async def _answer(self, question: str) -> Result:
        require_short(MAX_QUESTION_CHARS, question=question)
        if self.mode.blind:
            return Sentence(words="The camera is off for this evaluation.")
        answer = await self.sight.look(question.strip() or DEFAULT_QUESTION)
        return Vision(vision_question=question, vision_answer=answer)
