"""Greets people and cats as they arrive. A glance gives way to any wake."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from hey_reachy.abilities.presence.settings import PresenceSettings
from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.core.events import Event, Listening, PresenceChanged, WakeStarted
from hey_reachy.core.threads import DeadlinePassed, Stopped, run_until
from hey_reachy.devices.eyes.camera import Frame
from hey_reachy.devices.eyes.feeds import Picture
from hey_reachy.devices.eyes.sight import Sight
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.request import Request, Task
from hey_reachy.skills.plan import Call, Say

# A small model says yes to most questions, so it is asked for a caption.
QUESTION = "Describe this picture in one sentence."
GLANCES_UNTIL_GONE = 3
CHANGE_LEVELS, CHANGE_SHARE = 14, 0.01  # of 255, in this share of a thumbnail's cells
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = "|".join([*_NUMBERS, r"\d+"])
# For each kind, the words for one and for several.
_KINDS = {
    "human": (
        "person|human|man|woman|child|boy|girl|baby|toddler|kid|lady|guy|someone|somebody"
        "|adult|teenager|individual|player|skateboarder|surfer|skier|chef|worker|astronaut",
        "people|persons|humans|men|women|children|boys|girls|kids|ladies|guys|adults|teenagers"
        "|individuals|players|workers|crowd|family",
    ),
    "cat": ("cat|kitten|kitty|tabby(?! cat)", "cats|kittens"),
}
_ABSENT = re.compile(r"(?:\b(?:no|not|without|nobody|neither)\b|n't\b)(?:(?!\bbut\b)[^.;])*")
GLANCE_SECONDS = 150.0
# The words, and the feeling of the move. A cat gets a gentle one.
GREETINGS = {"human": ("Hello there!", "welcoming"), "cat": ("Hello, kitty.", "curious")}


def counts_in(description: str) -> dict[str, int]:
    """How many of each kind it names."""
    text = _ABSENT.sub("", description.lower())
    text = re.sub(r"\b(?:cat|baby) (?:bed|toy|tree|food|flap|door|monitor)\b|man-made", "", text)
    counts = {}
    for kind, (one, several) in _KINDS.items():
        singles = len(re.findall(rf"\ban? (?:[\w-]+ ){{0,3}}?(?:{one})\b", text))
        groups = re.findall(rf"(?:\b({_COUNT}) (?:\w+ ){{0,3}}?)?\b(?:{several})\b", text)
        sizes = [int(n) if n.isdigit() else _NUMBERS.index(n) if n else 2 for n in groups]
        counts[kind] = max(singles, *sizes, int(bool(re.search(rf"\b(?:{one})\b", text))))
    return counts


def thumbnail_of(frame: Frame) -> Picture:
    """Without its mean, so that a cloud or a lamp changes little."""
    import cv2

    small = cv2.resize(frame.picture, (32, 24), interpolation=cv2.INTER_AREA).mean(axis=2)
    return small - small.mean()


def has_changed(thumbnail: Picture, earlier: Picture | None) -> bool:
    return earlier is None or bool(np.mean(abs(thumbnail - earlier) > CHANGE_LEVELS) > CHANGE_SHARE)


@dataclass
class Visitors:
    """Tells an arrival from a visitor whom the model missed for a moment."""

    _misses: dict[str, int] = field(default_factory=dict)

    def changes(self, counts: dict[str, int]) -> list[str]:
        """The kinds that have come or gone with this glance."""
        before = set(self._misses)
        misses = {kind: missed + 1 for kind, missed in self._misses.items()}
        misses |= {kind: 0 for kind, count in counts.items() if count}
        self._misses = {kind: n for kind, n in misses.items() if n < GLANCES_UNTIL_GONE}
        return sorted(before ^ set(self._misses), reverse=True)


@dataclass
class Watch:
    settings: PresenceSettings
    sight: Sight
    queue: Queue
    move_for: Callable[[str], str]
    publish: Callable[[Event], None]
    is_quiet_now: Callable[[], bool]
    _judged: Picture | None = None
    _description: str = ""
    give_way: threading.Event = field(default_factory=threading.Event)
    _visitors: Visitors = field(default_factory=Visitors)

    def notice(self, event: Event) -> None:
        if isinstance(event, Listening | WakeStarted):
            self.give_way.set()

    def step(self) -> float:
        """Returns the seconds until the next glance."""
        self.give_way.clear()
        if not self.queue.is_wanted:
            with suppress(Stopped):
                self._glance()
                counts = counts_in(self._description)
                for kind in self._visitors.changes(counts):
                    self._announce(kind, counts[kind])
        return self.settings.idle_interval

    def _glance(self) -> None:
        frame = self.sight.camera.fresh_frame()
        if has_changed(thumbnail := thumbnail_of(frame), self._judged):
            asking, deadline = self.sight.answer(QUESTION, frame), time.monotonic() + GLANCE_SECONDS
            try:
                self._description = run_until(asking, deadline, self.give_way, threading.Event())
            except DeadlinePassed as error:
                raise VisionUnavailable("The vision model took too long.") from error
            self._judged = thumbnail

    def _announce(self, kind: str, count: int) -> None:
        self.publish(PresenceChanged(kind=kind, count=count, description=self._description))
        if count and not self.is_quiet_now():
            words, feeling = GREETINGS[kind]
            move = Call("play_emotion", {"name": self.move_for(feeling)})
            arrival = f"A {kind} has arrived."
            greeting = Task(arrival, steps=(Say(words), move), is_unasked=True)
            self.queue.submit(Request("presence", arrival, greeting))
