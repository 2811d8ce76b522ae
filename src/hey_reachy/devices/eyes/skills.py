"""The tool that looks, and its twin under the name that Pollen's app has for it."""

import asyncio
from dataclasses import dataclass

from strands import ToolContext

from hey_reachy.core.errors import require_short
from hey_reachy.devices.eyes.sight import Sight
from hey_reachy.skills.built_in import SkillGroup, built_in, way_to_show
from hey_reachy.skills.plan import Call, Steps
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.wording import Wording
from hey_reachy.wiring.mode import Mode
from hey_reachy.words.locale import reply
from hey_reachy.words.prose import clean_reply
from hey_reachy.words.wording import plain_words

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

    @property
    def verdict(self) -> bool | None:
        """The vision model gives only words."""
        first = "".join(plain_words(self.vision_answer)[:1])
        return {reply("yes"): True, reply("no"): False}.get(first)


class Picture(Result):
    """The model has been given it."""

    @property
    def text(self) -> str:
        return '{"image_attached": true}'

    @property
    def spoken(self) -> str:
        return ""


@dataclass(eq=False)
class EyeSkills(SkillGroup):
    table = "eyes"
    sight: Sight
    mode: Mode

    def _bind(self, wording: Wording) -> Steps:
        question = " ".join([*wording.earlier, wording.take_all()])
        return (Call("look_and_describe", {"question": question}),)

    @built_in(effect="reads", is_open_to_guests=True, bind=_bind)
    async def look_and_describe(self, tool_context: ToolContext, question: str = "") -> Result:
        """See through the camera, and describe the view or answer a question about it.

        Args:
            question: what to find out, default empty
        """
        return await self._answer(tool_context, question)

    @built_in(effect="reads", is_open_to_guests=True)
    async def camera(self, tool_context: ToolContext, question: str = "") -> Result:
        """Take a picture, and answer a question about it.

        Args:
            question: what to find out, default empty
        """
        return await self._answer(tool_context, question)

    async def _answer(self, context: ToolContext, question: str) -> Result:
        require_short(MAX_QUESTION_CHARS, question=question)
        if self.mode.blind:
            return Sentence(words="The camera is off for this evaluation.")
        if show := way_to_show(context):
            show(await asyncio.to_thread(lambda: self.sight.camera.fresh_frame().jpeg()))
            return Picture()
        frame = await asyncio.to_thread(self.sight.camera.fresh_frame)
        answer = await self.sight.answer(question.strip() or DEFAULT_QUESTION, frame)
        return Vision(vision_question=question, vision_answer=answer)
