"""Requests from the action topic. Each runs once, and only while it is fresh.

docs/mqtt.md has the table by which a payload is read.
"""

import json
import logging
import math
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from threading import Event
from typing import Any

from pydantic import AwareDatetime, TypeAdapter

from hey_reachy.core.errors import Notice
from hey_reachy.devices.ears.mute import MuteSwitch
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.request import Action, Request, Say, Task, new_request_id
from hey_reachy.pipeline.understanding.routing import Router, too_long
from hey_reachy.skills.plan import Call
from hey_reachy.words.prompt import MAX_REQUEST_CHARS, fitted, told

log = logging.getLogger(__name__)

MAX_PAYLOAD_BYTES = 128 * 1024
MAX_DEPTH = 32
MAX_SAY_CHARS = 1000
MAX_ID_CHARS = 256
YEAR_2001 = 10**9
MOST_REMEMBERED_IDS = 1000
REMEMBER_SECONDS = 600.0


class RefusedPayload(ValueError):
    pass


class Control(StrEnum):
    """The events that bypass the queue, and have no wake."""

    STOP = "stop"
    MUTE = "mute"
    UNMUTE = "unmute"


@dataclass(frozen=True)
class Message:
    request: Request
    key: Hashable | None
    """The same for a message that is delivered again. None without an id."""
    age_seconds: float


def read_payload(
    payload: bytes, router: Router, max_age_seconds: float = math.inf
) -> Message | Control:
    text = _decode(payload)
    fields = _fields(text)
    event = _words(fields.get("event")).lower()
    if event == Control.UNMUTE and _age_seconds(fields.get("ts")) > max_age_seconds:
        raise RefusedPayload("its `ts` is too old to open the microphone")
    if event in list(Control):
        return Control(event)
    own_words, action = _route(event, fields, text, router)
    given_id = fields.get("id")
    request_id = given_id if type(given_id) is int else _words(given_id)
    if len(str(request_id)) > MAX_ID_CHARS:
        raise RefusedPayload(f"its id is over {MAX_ID_CHARS} characters")
    request = Request(
        "mqtt", own_words, action, new_request_id() if request_id == "" else request_id
    )
    # In data, an id may be that of the device, so only the same text is the same message.
    is_data = own_words == text
    key = None if request_id == "" else (request_id, hash(text) if is_data else None)
    return Message(request, key, _age_seconds(fields.get("ts")))


def _age_seconds(stamp: Any) -> float:
    """0 unless it is a date with a zone: a device may put its uptime there."""
    if not stamp or (isinstance(stamp, int | float) and stamp < YEAR_2001):
        return 0.0
    try:
        sent = float(TypeAdapter(AwareDatetime).validate_python(stamp).timestamp())
    except (ValueError, OverflowError):
        return 0.0
    return max(0.0, time.time() - sent) if sent > YEAR_2001 else 0.0


def _route(event: str, fields: dict[str, Any], whole: str, router: Router) -> tuple[str, Action]:
    if event in ("look", "look_and_describe", "describe", "vision"):
        question = _words(fields.get("question"))
        look = Call("look_and_describe", {"question": question})
        return question or event, Task("Look.", steps=(look,))
    if event in ("move", "gesture", "motion"):
        given = (_words(fields.get(key)) for key in ("instruction", "moves", "action"))
        if steps := next(filter(None, given), ""):
            return steps, too_long(steps) or Task(told("steps", steps=steps), steps)
        return event, Task("Make a gesture.", steps=(Call("nod", {"times": 1}),))
    if event == "profile" and (name := _words(fields.get("name") or fields.get("profile"))):
        return name, Task.of_call("switch_profile", name=name[:MAX_ID_CHARS])
    text = _words(fields.get("text"))
    if event == "ask" and text:
        return text, router.spoken(text)
    if event == "say" and text:
        if len(text) > MAX_SAY_CHARS:
            raise RefusedPayload(f"its text to say is over {MAX_SAY_CHARS} characters")
        return text, Say(text)
    if message := _words(fields.get("message")):
        return message, router.emotion(message)
    is_prose = not whole.startswith(("{", "[")) and len(whole) <= MAX_REQUEST_CHARS
    return whole, Task(
        told("message", payload=fitted(whole, MAX_REQUEST_CHARS)), whole if is_prose else ""
    )


def _decode(payload: bytes) -> str:
    if len(payload) > MAX_PAYLOAD_BYTES:
        raise RefusedPayload(f"it is too large: {len(payload)} bytes, and the limit is 128 KB")
    try:
        text = payload.decode("utf-8-sig").strip()
    except UnicodeDecodeError as error:
        raise RefusedPayload("it is not UTF-8") from error
    if not text:
        raise RefusedPayload("it is empty")
    return text


def _fields(text: str) -> dict[str, Any]:
    """The members of a JSON object. Any other payload has none."""
    too_deep = RefusedPayload(f"it is nested too deep: the limit is {MAX_DEPTH} levels")
    try:
        value = json.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        return {}
    if _is_deeper(value, MAX_DEPTH):
        raise too_deep
    return value if isinstance(value, dict) else {}


def _is_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(each, levels - 1) for each in children)


def _words(value: Any) -> str:
    if value is None or value == {}:
        return ""
    if isinstance(value, list):
        return ", then ".join(filter(None, map(_words, value)))
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half of a surrogate pair, which nothing downstream can encode.
    return text.encode(errors="replace").decode().strip()


@dataclass(frozen=True)
class _Seen:
    at: float
    started: Event
    finished: Event

    @property
    def counts(self) -> bool:
        """One that was dropped never ran, so it may be sent again."""
        was_dropped = self.finished.is_set() and not self.started.is_set()
        return not was_dropped and time.monotonic() < self.at + REMEMBER_SECONDS


@dataclass(frozen=True)
class MqttTrigger:
    """It runs on the MQTT client's I/O thread, so it never waits."""

    router: Callable[[], Router]
    queue: Queue
    mute: MuteSwitch
    max_age_seconds: float
    is_trusted: bool
    _seen: OrderedDict[Hashable, _Seen] = field(default_factory=OrderedDict)
    _notice: Notice = field(default_factory=Notice)

    def receive(self, topic: str, payload: bytes, expiry_seconds: int | None) -> bool:
        try:
            message = read_payload(payload, self.router(), self.max_age_seconds)
        except RefusedPayload as reason:
            log.warning("MQTT: refused a payload, as %s. Send short UTF-8 text or JSON.", reason)
            return True
        if message is Control.STOP:
            self.queue.stop_everything(by_guest=not self.is_trusted)
        elif isinstance(message, Control):
            self.mute.set(muted=message is Control.MUTE, by_guest=not self.is_trusted)
        elif (seen := self._seen.get(message.key)) and seen.counts:
            self._notice.warn(
                f"MQTT: ignored the id {message.request.id!r}, which has come before."
            )
        else:
            self._submit(message, expiry_seconds)
        return True

    def _submit(self, message: Message, expiry_seconds: int | None) -> None:
        now, fresh_for = time.monotonic(), self.max_age_seconds - message.age_seconds
        if expiry_seconds is not None:
            fresh_for = min(fresh_for, expiry_seconds + 1)  # the broker counts whole seconds
        request = replace(message.request, expires_at=now + fresh_for, is_guest=not self.is_trusted)
        self.queue.submit(request)
        # A flood of drops must not push out the ids of those that ran.
        if message.key and (seen := _Seen(now, request.started, request.finished)).counts:
            self._seen[message.key] = seen
            self._seen.move_to_end(message.key)
            if len(self._seen) > MOST_REMEMBERED_IDS:
                self._seen.popitem(last=False)
