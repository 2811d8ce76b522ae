"""Decides when the robot listens again without the wake phrase."""

import time
from concurrent.futures import Future, wait

from hey_reachy.core.events import Event, Outcome, WakeFinished
from hey_reachy.features.ears.dictation import LONGEST_REQUEST_SECONDS, Heard

# With a radio on there is always an answer, so the turns after one wake phrase are counted.
MOST_QUESTIONS = 3
MOST_CONVERSATION_TURNS = 20
MOST_GAME_TURNS = 30
FRESH_SECONDS = 2.0


class FollowUps:
    """An event subscriber. The listener's thread takes what it decides."""

    def __init__(self, *, conversation_mode: bool) -> None:
        self._conversation_mode = conversation_mode
        self.follows_a_call = False
        """Whether the wake phrase began the conversation that is going on."""
        self._turns = 0
        self._due_until = 0.0
        self._borrower: Future[Heard | None] | None = None

    def __call__(self, event: Event) -> None:
        if not isinstance(event, WakeFinished) or event.outcome != Outcome.ANSWERED:
            return
        if event.source == "home":
            return  # it says itself whether it wants an answer
        if any(use.name == "go_to_sleep" for use in event.tools):
            return  # the listening cue would wake it
        spoken_to = event.source == "voice"
        if not spoken_to:
            self._turns, self.follows_a_call = 0, False
        asked = event.reply.rstrip("\"') ").endswith("?")
        if spoken_to and self._conversation_mode:
            due = self._turns < MOST_CONVERSATION_TURNS
        else:
            aloud = spoken_to or event.first_audio_ms is not None
            is_a_game = any(use.kind == "game_turn" for use in event.tools)
            due = (
                asked and aloud and self._turns < (MOST_GAME_TURNS if is_a_game else MOST_QUESTIONS)
            )
        if due:
            self._turns += 1
            self._due_until = time.monotonic() + FRESH_SECONDS

    @property
    def is_borrowed(self) -> bool:
        return self._borrower is not None

    def take(self) -> bool:
        """Whether a follow-up is due. Each is given once."""
        due = time.monotonic() < self._due_until
        if due:
            self._due_until = 0.0
        return due

    def borrow(self) -> Heard | None:
        """Listen once, and return what is said in place of acting on it. Another thread waits."""
        self._borrower = answer = Future[Heard | None]()
        self._due_until = time.monotonic() + FRESH_SECONDS
        wait([answer], FRESH_SECONDS)
        if not self._due_until:  # the listener took it, so it is neither muted nor busy
            wait([answer], LONGEST_REQUEST_SECONDS + 2 * FRESH_SECONDS)
        self._borrower = None
        return answer.result() if answer.done() else None

    def lend(self, heard: Heard | None) -> bool:
        """Whether someone had borrowed this turn."""
        borrower, self._borrower = self._borrower, None
        if borrower:
            borrower.set_result(heard)
        return borrower is not None

    def start_afresh(self) -> None:
        self._turns, self.follows_a_call = 0, True
        self.lend(None)
