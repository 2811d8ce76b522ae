"""The tool that looks, and its twin under the name that Pollen's app has for it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from strands import tool

from hey_reachy.core.errors import require_short
from hey_reachy.skills.plan import Call, Steps, Wording
from hey_reachy.skills.skill import skill
from hey_reachy.voice.text import clean_reply

DEFAULT_QUESTION = "Describe what you see in one short sentence."
MAX_QUESTION_CHARS = 2000


@dataclass(eq=False)
class VisionTools:
    look: Callable[[str], Awaitable[str]]

    def _read(self, wording: Wording) -> Steps:
        question = " ".join([wording.context or wording.text, *wording.corrections])
        return (Call("look_and_describe", {"question": question}),)

    @skill(effect="reads", say=clean_reply, read=_read)
    @tool
    async def look_and_describe(self, question: str = "") -> str:
        """See through the camera, and describe the view or answer a question about it.

        Args:
            question: what to find out, default empty
        """
        return await self._answer(question)

    @skill(effect="reads", say=clean_reply)
    @tool
    async def camera(self, question: str = "") -> str:
        """Take a picture, and answer a question about it.

        Args:
            question: what to find out, default empty
        """
        return await self._answer(question)

    async def _answer(self, question: str) -> str:
        require_short(MAX_QUESTION_CHARS, question=question)
        return await self.look(question.strip() or DEFAULT_QUESTION)
