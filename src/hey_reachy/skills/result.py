"""What a built-in skill returns. The reply, the events, MQTT and the page are made from it."""

from pydantic import BaseModel
from pydantic.alias_generators import to_snake

from hey_reachy.language.locale import result_words
from hey_reachy.language.wording import some_of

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


class Sentence(Result):
    """For an answer that holds no facts beside its words."""

    words: str
    is_spoken: bool = True

    @property
    def text(self) -> str:
        return self.words

    @property
    def spoken(self) -> str:
        return self.words * self.is_spoken


class Motion(Result):
    """The move speaks for itself."""

    @property
    def kind(self) -> str:
        return "motion"

    @property
    def spoken(self) -> str:
        return ""
