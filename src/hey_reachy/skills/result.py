"""What a built-in skill returns. The reply, the events, MQTT and the page are made from it."""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import BaseModel
from pydantic.alias_generators import to_snake

from hey_reachy.skills.plan import Ask, Call, Option
from hey_reachy.words.locale import reply, result_words
from hey_reachy.words.wording import some_of

MOST_OPTIONS = 8
MOST_OPTIONS_NAMED = 4
TYPED = "typed"
"""The key under which it travels in Strands' tool result, as far as our own hook."""


class Result(BaseModel):
    """A subclass has the facts as its fields. Its words are under [results] in the locale."""

    @property
    def kind(self) -> str:
        return to_snake(type(self).__name__)

    @property
    def text(self) -> str:
        """For the model, and for `result` in an event."""
        facts = {name: some_of(each) if isinstance(each, list) else each for name, each in self}
        return result_words(to_snake(type(self).__name__), **facts)

    @property
    def spoken(self) -> str:
        return self.text

    @property
    def verdict(self) -> bool | None:
        """Its yes or no, where it is a clear one."""
        return None

    @property
    def is_done(self) -> bool:
        """False where it only asks back, or tells why nothing was done."""
        return True

    def for_strands(self) -> dict[str, Any]:
        return {"status": "success", "content": [{"text": self.text}], TYPED: self}


class Sentence(Result):
    """For an answer that holds no facts beside its words."""

    words: str
    is_spoken: bool = True

    @property
    def text(self) -> str:
        return self.words

    @property
    def spoken(self) -> str:
        return self.words if self.is_spoken else ""


class NotDone(Sentence):
    @property
    def is_done(self) -> bool:
        return False


class Motion(Result):
    """The move speaks for itself."""

    @property
    def kind(self) -> str:
        return "motion"

    @property
    def spoken(self) -> str:
        return ""


class Question(Result):
    """Nothing was done, as only the user can say what is meant. The answer needs no wake word."""

    ask: Ask

    @classmethod
    def which(cls, options: Sequence[Option], all_of_them: Call | None = None) -> Self:
        """With no call for all of them, "both" makes each option's call."""
        names = some_of([each.words for each in options], MOST_OPTIONS_NAMED, "or")
        call = all_of_them or Call(options[0].call.tool)
        ask = Ask(reply("which_one", names=names), call, options=tuple(options[:MOST_OPTIONS]))
        return cls(ask=ask)

    @property
    def text(self) -> str:
        return self.ask.question

    @property
    def is_done(self) -> bool:
        return False

    @property
    def spoken(self) -> str:
        """The executor asks it, after every other step."""
        return ""
