"""The last few turns, kept in a file, since every wake's agent is new."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError
from strands.types.content import ContentBlock, Message

from hey_reachy.brain.task import ToolCall
from hey_reachy.errors import Notice
from hey_reachy.events import ToolUse
from hey_reachy.storage import StorageUnavailable, refuse_newer, write_whole

VERSION = 1
EXPIRY_CHECK_SECONDS = 2.0
MOST_REQUEST_CHARS = 400
MOST_RESULT_CHARS = 300
MOST_CHARS = 5000  # of all turns together, so that they fit the model's context


@dataclass(frozen=True)
class Turn:
    request: str
    tools: tuple[ToolUse, ...]
    reply: str
    is_public: bool = False
    """Whether the broker has seen it, so that a guest's wake may be shown it."""

    @property
    def calls(self) -> tuple[ToolCall, ...]:
        return tuple(ToolCall(use.name, use.input) for use in self.tools)

    def messages(self, number: int) -> list[Message]:
        calls: list[ContentBlock] = []
        results: list[ContentBlock] = []
        for index, use in enumerate(self.tools):
            name = f"turn{number}call{index}"
            calls.append({"toolUse": {"toolUseId": name, "name": use.name, "input": use.input}})
            results.append(
                {
                    "toolResult": {
                        "toolUseId": name,
                        "status": "success",
                        "content": [{"text": use.result}],
                    }
                }
            )
        asked, replied = self.words()
        if not calls:
            return [asked, replied]
        return [
            asked,
            {"role": "assistant", "content": calls},
            {"role": "user", "content": results},
            replied,
        ]

    def words(self) -> list[Message]:
        """The turn without its calls."""
        reply = self.reply or " ".join(use.result for use in self.tools) or "Done."
        return [said_by("user", self.request), said_by("assistant", reply)]


def said_by(role: Literal["user", "assistant"], text: str) -> Message:
    return {"role": role, "content": [{"text": text}]}


class _Stored(BaseModel):
    version: Literal[1]
    saved_at: float
    turns: list[Turn]


@dataclass(frozen=True)
class History:
    file: Path
    ttl_seconds: float
    """0 keeps nothing."""
    most_messages: int
    read_only: bool = False
    _changing: threading.RLock = field(default_factory=threading.RLock)
    _notice: Notice = field(default_factory=Notice)

    def recent(self) -> list[Turn]:
        """It deletes a conversation that is past its time, or damaged."""
        with self._changing, self._explained("Cannot read"):
            refuse_newer(self.file, VERSION)
            with suppress(FileNotFoundError, ValidationError):
                stored = _Stored.model_validate_json(self.file.read_bytes())
                if abs(time.time() - stored.saved_at) < self.ttl_seconds:
                    return self._newest(stored.turns)
            if not self.read_only and self.file.exists():
                self.file.unlink()
        return []

    def add(self, turn: Turn) -> None:
        if self.read_only or not self.ttl_seconds:
            return
        kept = [replace(use, result=use.result[:MOST_RESULT_CHARS]) for use in turn.tools if use.ok]
        turn = replace(turn, request=turn.request[:MOST_REQUEST_CHARS], tools=tuple(kept))
        with self._changing, self._explained("Cannot keep"):
            refuse_newer(self.file, VERSION)
            # A fact that was to be forgotten would live on in the turns about it.
            turns = [] if any(use.name == "forget" for use in kept) else [*self.recent(), turn]
            stored = _Stored(version=1, saved_at=time.time(), turns=self._newest(turns))
            write_whole(self.file, json.dumps(stored.model_dump()))

    def expire_until(self, closing: threading.Event) -> None:
        """For a thread of its own, so that an idle robot forgets in time too."""
        while not closing.wait(EXPIRY_CHECK_SECONDS):
            self.recent()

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
            messages += len(turn.messages(0))
            chars += len(repr(turn))
            if messages > self.most_messages or chars > MOST_CHARS:
                return turns[len(turns) - age :]
        return turns
