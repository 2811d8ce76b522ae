"""The last few turns, kept in a file, since every wake's agent is new."""

import json
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError
from strands.types.content import ContentBlock, Message
from strands.types.tools import ToolResult

from hey_reachy.core.errors import Notice
from hey_reachy.core.storage import StorageUnavailable, refuse_newer, write_whole
from hey_reachy.pipeline.understanding.situation import OpenQuestion, Turn
from hey_reachy.skills.plan import ANSWER_SECONDS, Call
from hey_reachy.words.locale import reply

VERSION = 1
EXPIRY_CHECK_SECONDS = 2.0
MOST_REQUEST_CHARS = 400
MOST_RESULT_CHARS = 300
MOST_CHARS = 5000  # of all turns together, so that they fit the model's context


def messages_of(turn: Turn, number: int) -> list[Message]:
    asked, replied = words_of(turn)
    if not turn.tools:
        return [asked, replied]
    calls: Message = {"role": "assistant", "content": []}
    results: Message = {"role": "user", "content": []}
    for index, use in enumerate(turn.tools):
        name = f"turn{number}call{index}"
        calls["content"].append(_tool_use(name, Call(use.name, use.input)))
        result = ToolResult(toolUseId=name, status="success", content=[{"text": use.result}])
        results["content"].append({"toolResult": result})
    return [asked, calls, results, replied]


def words_of(turn: Turn) -> list[Message]:
    """The turn without its calls."""
    said = turn.reply or " ".join(use.result for use in turn.tools) or reply("done")
    return [said_by("user", turn.request), said_by("assistant", said)]


def said_by(role: Literal["user", "assistant"], text: str) -> Message:
    return {"role": role, "content": [{"text": text}]}


def calling(calls: Sequence[Call]) -> Message:
    return {"role": "assistant", "content": [_tool_use(uuid.uuid4().hex, call) for call in calls]}


def _tool_use(use_id: str, call: Call) -> ContentBlock:
    return {"toolUse": {"toolUseId": use_id, "name": call.tool, "input": call.arguments}}


class _Stored(BaseModel):
    version: Literal[1]
    saved_at: float
    turns: list[Turn]
    question: OpenQuestion | None = None


@dataclass
class History:
    file: Path
    ttl_seconds: float
    """0 keeps nothing."""
    most_messages: int
    read_only: bool = False
    _changing: threading.RLock = field(default_factory=threading.RLock)
    _notice: Notice = field(default_factory=Notice)
    _unsaved_question: OpenQuestion | None = None

    def recent(self) -> list[Turn]:
        return self._newest(stored.turns) if (stored := self._read()) else []

    def open_question(self) -> OpenQuestion | None:
        stored = self._read() if self._keeps else None
        question = stored.question if stored else self._unsaved_question
        is_fresh = question and abs(time.time() - question.asked_at) < ANSWER_SECONDS
        return question if is_fresh else None

    def close_question(self) -> None:
        """Only the very next request may answer it."""
        self._unsaved_question = None
        with self._changing, self._explained("Cannot keep"):
            if self._keeps and (stored := self._read()) and stored.question:
                stored.question = None
                write_whole(self.file, stored.model_dump_json())

    def add(
        self, turn: Turn, question: OpenQuestion | None = None, *, erases: bool = False
    ) -> None:
        """A fact that was to be forgotten would live on in the turns about it, so it `erases`."""
        if not self._keeps:
            self._unsaved_question = question
            return
        done = (use for use in turn.tools if use.ok)
        kept = [replace(use, result=use.result[:MOST_RESULT_CHARS], data={}) for use in done]
        turn = replace(turn, request=turn.request[:MOST_REQUEST_CHARS], tools=tuple(kept))
        with self._changing, self._explained("Cannot keep"):
            refuse_newer(self.file, VERSION)
            turns = [] if erases else self._newest([*self.recent(), turn])
            stored = _Stored(version=1, saved_at=time.time(), turns=turns, question=question)
            write_whole(self.file, json.dumps(stored.model_dump()))

    @property
    def _keeps(self) -> bool:
        return bool(self.ttl_seconds) and not self.read_only

    def _read(self) -> _Stored | None:
        """It deletes a conversation that is past its time, or damaged."""
        with self._changing, self._explained("Cannot read"):
            refuse_newer(self.file, VERSION)
            with suppress(FileNotFoundError, ValidationError):
                stored = _Stored.model_validate_json(self.file.read_bytes())
                if abs(time.time() - stored.saved_at) < self.ttl_seconds:
                    return stored
            if not self.read_only and self.file.exists():
                self.file.unlink()
        return None

    def expire(self) -> float:
        """So that an idle robot forgets in time too. Returns the seconds until it is due again."""
        self.recent()
        return EXPIRY_CHECK_SECONDS

    @contextmanager
    def _explained(self, failure: str) -> Iterator[None]:
        try:
            yield
        except StorageUnavailable as error:
            self._notice.warn(f"{error} Until then no conversation is kept.")
        except OSError as error:
            self._notice.warn(f"{failure} the conversation: {error}. Check SESSION_DIR.")

    def _newest(self, turns: list[Turn]) -> list[Turn]:
        """Whole turns only: a result without its call is an error to most servers."""
        messages = chars = 0
        for age, turn in enumerate(reversed(turns)):
            messages += len(messages_of(turn, 0))
            chars += len(repr(turn))
            if messages > self.most_messages or chars > MOST_CHARS:
                return turns[len(turns) - age :]
        return turns
