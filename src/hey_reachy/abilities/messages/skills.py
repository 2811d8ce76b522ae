"""The tools for messages and announcements."""

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from hey_reachy.abilities.messages.speakers import announce_around
from hey_reachy.core.errors import AssistantError, require_short
from hey_reachy.core.storage import Document
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.pipeline.undo.last_change import LastChange
from hey_reachy.skills.built_in import MOST_HEARD_NAMES, SkillGroup, daily_job
from hey_reachy.skills.plan import Ask, Call, Steps
from hey_reachy.skills.result import Question, Result, Sentence
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import result_words
from hey_reachy.words.moments import spoken_moment
from hey_reachy.words.wording import as_said, listed, plain_words, some_of, sound_of, words_in

MOST_MESSAGES, MOST_CHARS, MOST_NAME_CHARS, MOST_TOLD = 100, 500, 60, 5
HEARD_SECONDS = 600.0  # a message stays this long after it is told, as the telling may be cut off

a_change = partial(daily_job, effect="changes")


class TooManyMessages(AssistantError):
    apology = "Sorry, I have too many messages. Delete some on my page."


class Message(BaseModel):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    to: str
    """Empty for whoever asks first."""
    text: str
    left_at: float = Field(default_factory=lambda: time.time())
    told_at: float | None = None

    def is_named_in(self, words: str) -> bool:
        last = "".join(plain_words(self.to)[-1:])
        said = (each.removesuffix("'s") for each in plain_words(words))
        return any(e[:2] == last[:2] and sound_of([e]) == sound_of([last]) for e in said)


class Stored(BaseModel):
    version: Literal[1] = 1
    messages: list[Message] = []


@dataclass(eq=False)
class MessageSkills(SkillGroup):
    table = "messages"
    document: Document[Stored]
    last_change: LastChange
    home: Home
    robot_name: str

    def names(self) -> list[str]:
        return [each.to for each in self.kept()][:MOST_HEARD_NAMES]

    def kept(self, stored: Stored | None = None) -> list[Message]:
        messages, now = (stored or self.document.read()).messages, time.time()
        return [each for each in messages if now < (each.told_at or now) + HEARD_SECONDS]

    def replace(self, old: Sequence[Message], new: Sequence[Message]) -> None:
        with self.document.editing() as stored:
            gone = {each.id for each in (*old, *new)}
            stored.messages = [*(each for each in self.kept(stored) if each.id not in gone), *new]
            if len(stored.messages) > MOST_MESSAGES:
                raise TooManyMessages(f"{MOST_MESSAGES} messages are kept, which is the limit.")

    def change(self, old: Sequence[Message], new: Sequence[Message]) -> str:
        """Returns the ticket for Undo."""

        def take_back() -> str:
            self.replace(new, old)
            return result_words("message_back" if old else "message_gone")

        self.replace(old, new)
        return self.last_change.offer(take_back)

    def _bind_leaving(self, wording: Wording) -> Steps:
        to = "" if wording.asked_for else wording.words("name")
        text = wording.take_all() if wording.asked_for else _message_in(wording)
        given = {name: each for name, each in (("to", to), ("text", text)) if each}
        return (Call("leave_message", wording.known | given),)

    @a_change(repeatable=False, bind=_bind_leaving, undo=lambda _: Call("undo_change"))
    def leave_message(self, text: str, to: str = "") -> Result:
        """Keep a message on the robot until that person asks for it. It sends nothing.

        Args:
            text: the message
            to: optional, a name
        """
        require_short(MOST_CHARS, text=text)
        require_short(MOST_NAME_CHARS, name=to)
        self.change([], [Message(to=to.strip(), text=text.strip())])
        whom = to.strip() or result_words("whoever_asks")
        return Sentence(words=result_words("message_kept", to=whom, text=text.rstrip(".?! ")))

    def _bind_reading(self, wording: Wording) -> Steps:
        """In "this is Sam, anything for me?" the reader marks no name."""
        kept = [] if wording.is_guest else self.kept()
        named = (each.to for each in kept if each.is_named_in(wording.text))
        to = wording.words("name", answers="to") or next(named, "")
        return (Call("read_messages", {"to": to} if to else {}),)

    @daily_job(effect="reads", bind=_bind_reading)
    def read_messages(self, to: str = "", only_whose: bool = False) -> Result:
        """Tell the messages that were left on the robot for someone.

        Args:
            to: optional, their name
            only_whose: true to tell only who has one
        """
        kept = self.kept()
        waiting = list(dict.fromkeys(each.to for each in kept if not each.told_at))
        if only_whose:
            whose = some_of([each or result_words("whoever_asks") for each in waiting])
            words = result_words("messages_for" if waiting else "no_messages", names=whose)
            return Sentence(words=words, is_spoken=bool(waiting))
        own = [each for each in kept if not each.to or each.is_named_in(to)]
        if not (own := ([e for e in own if not e.told_at] or own)[:MOST_TOLD]):
            if waiting and not to:
                question = result_words("whose_messages", names=listed(waiting[:MOST_TOLD]))
                return Question(ask=Ask(question, Call("read_messages"), "to"))
            return Sentence(words=result_words("no_messages_for" if to else "no_messages", to=to))
        self.replace([], [e.model_copy(update={"told_at": e.told_at or time.time()}) for e in own])
        return Sentence(words=" ".join(map(_told, own)))

    def _bind_announcing(self, wording: Wording) -> Steps:
        text = wording.take_all() if wording.asked_for else wording.passage("text")
        return (Call("announce", {"text": text} if text else {}),)

    @a_change(bind=_bind_announcing)
    def announce(self, text: str) -> Result:
        """Say something aloud here, and on the home's other speakers."""
        require_short(MOST_CHARS, text=text)
        text = text.strip().rstrip(".?!")
        has_failed = self.home.is_set_up and not announce_around(self.home, text, self.robot_name)
        key = "announced_only_here" if has_failed else "announced"
        return Sentence(words=result_words(key, text=text[:1].upper() + text[1:]))


def _message_in(wording: Wording) -> str:
    """Where it ends the clause, it keeps last words that the reader has left unmarked."""
    values, words = wording.clause.values, words_in(wording.text)
    said, end = wording.passage("text", "time", "place"), len(words)
    if said and values[-1].role == "text" and values[-1].places.stop < end:
        return f"{said} {as_said(wording.text, words, values[-1].places.stop, end)}"
    return said


def _told(message: Message) -> str:
    when = spoken_moment(datetime.fromtimestamp(message.left_at), datetime.now())
    return result_words("message_left", when=when, text=message.text.rstrip(".?!"))
