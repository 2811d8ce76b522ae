"""The examples that lead a small model.

It takes its manner from them, and hardly from a profile's instructions. So for each personality,
the model first answers the examples of small talk in character, and its answers replace ours.
"""

import asyncio
import logging
import threading
import time
from concurrent.futures import Future

from strands.types.content import Messages

from hey_reachy.core.deadline import run_until
from hey_reachy.core.threads import in_background
from hey_reachy.features.brain.history import said_by
from hey_reachy.features.brain.length import SENTENCE
from hey_reachy.features.models.backends import Backend
from hey_reachy.features.tools.persona import Persona
from hey_reachy.language.locale import table
from hey_reachy.language.prompt import told
from hey_reachy.language.prose import clean_reply

log = logging.getLogger(__name__)

MOST_KEPT = 8
LONGEST_SECONDS = 300.0

Pairs = list[tuple[str, str]]


class Examples:
    """Any thread may ask. The answers are made once, on a thread of their own."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], Future[Pairs]] = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()

    async def for_model(self, backend: Backend, persona: Persona) -> Messages:
        talk = table("prompts")["talk_examples"]
        if persona.has_own_manner and backend.is_free:
            try:
                talk = await asyncio.wrap_future(self._started(backend, persona))
            except Exception as error:  # the call that follows names the fault and its remedy
                log.debug("The examples were not answered in character: %r", error)
        return [
            message
            for asked, reply in (*table("prompts")["task_examples"], *talk)
            for message in (said_by("user", asked), said_by("assistant", reply))
        ]

    def close(self) -> None:
        self._closing.set()

    def _started(self, backend: Backend, persona: Persona) -> Future[Pairs]:
        key, kept = (backend.name, persona.small_prompt), self._kept
        with self._lock:
            work = kept.pop(key, None)
            if not work or (work.done() and work.exception()):
                work = in_background(self._answer_all, backend, persona.small_prompt)
            kept[key] = work
            if len(kept) > MOST_KEPT:
                del kept[next(iter(kept))]
            return work

    def _answer_all(self, backend: Backend, system_prompt: str) -> Pairs:
        deadline = time.monotonic() + LONGEST_SECONDS
        answering = _in_character(backend, system_prompt)
        return run_until(answering, deadline, self._closing, threading.Event())


async def _in_character(backend: Backend, system_prompt: str) -> Pairs:
    model, pairs = backend.limited(SENTENCE.most_tokens, None), []
    for asked, plain in table("prompts")["talk_examples"]:
        messages = [said_by("user", told("in_character", words=asked))]
        words = [
            event.get("contentBlockDelta", {}).get("delta", {}).get("text", "")
            async for event in model.stream(messages, None, system_prompt)
        ]
        pairs.append((asked, clean_reply("".join(words)).strip('"') or plain))
    return pairs
