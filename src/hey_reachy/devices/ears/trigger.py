"""Spoken requests. All of this runs on the listener's thread."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from hey_reachy.core.events import Event, Listening, Outcome, Subscriber, WakeFinished
from hey_reachy.devices.ears.audio import Samples, SoundClock, samples_in
from hey_reachy.devices.ears.dictation import LONGEST_REQUEST_SECONDS, Heard, Paused, Resumed
from hey_reachy.devices.ears.listener import Listener, News, ToldToStop, Woke
from hey_reachy.devices.ears.microphone import Microphone
from hey_reachy.devices.ears.mute import MuteSwitch
from hey_reachy.devices.ears.recogniser import Transcript
from hey_reachy.devices.ears.recordings import save_request
from hey_reachy.devices.voice.speech import Voice
from hey_reachy.pipeline.models.realtime.server import RealtimeServer
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.request import Action, Request, Say, SpokenTurn, Stop, Task
from hey_reachy.pipeline.understanding.routing import Router
from hey_reachy.words.locale import reply
from hey_reachy.words.mishearings import repair_slips
from hey_reachy.words.wording import plain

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
            most_turns = MOST_GAME_TURNS if is_a_game else MOST_QUESTIONS
            due = asked and aloud and self._turns < most_turns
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


@dataclass
class VoiceTrigger:
    listener: Listener
    router: Router
    queue: Queue
    voice: Voice
    publish: Subscriber
    mute: MuteSwitch
    follow_ups: FollowUps
    realtime: RealtimeServer
    cue: Callable[[], None]
    """Shows that the robot listens. It must not wait."""
    save_folder: Path | None
    _clock: SoundClock = field(default_factory=SoundClock)
    _ahead: tuple[Request, Heard] | None = None
    """What was handed in during a pause, while the turn is still open."""

    def run_on(self, microphone: Microphone) -> float:
        """Until the microphone is closed."""
        for sound in microphone.spells(lambda: self.listener.is_taking_request):
            self.run(sound)
        return 0

    def run(self, steps: Iterable[Samples]) -> None:
        """Listen until the sound ends."""
        self._clock = SoundClock()
        try:
            for step in steps:
                self._clock.count(step)
                self._react(self._listen(step))
            if not self.mute.muted:
                self._react(self.listener.finish())
        finally:
            self._stop_taking()

    def _listen(self, step: Samples) -> News:
        if self.mute.muted:
            self.follow_ups.lend(None)
            self._stop_taking()
            return None
        if self._ahead and self._ahead[0].turn.is_over:  # the robot has begun to answer
            return self._ahead[1]
        busy = self.queue.busy
        if not (busy or self.listener.is_taking_request) and self.follow_ups.take():
            self.listener.expect_follow_up()
            self._attend(follow_up=True)
        busy |= self.queue.is_ringing or self.voice.is_flowing
        return self.listener.feed(step, busy=busy, own_words=self.voice.own_words)

    def _react(self, news: News) -> None:
        match news:
            case ToldToStop():
                self.queue.stop_everything()
            case Woke():
                self.follow_ups.start_afresh()
                self._attend(follow_up=False)
            case Paused():
                self._go_ahead(news)
            case Resumed():
                self._withdraw()
            case Heard():
                self._end_turn(news)

    def _attend(self, *, follow_up: bool) -> None:
        self.queue.hold()
        self.queue.interrupt()
        self.cue()
        self.publish(Listening(follow_up=follow_up))

    def _go_ahead(self, pause: Paused) -> None:
        turn = SpokenTurn(is_open=True, seems_whole=pause.seems_whole)
        request = self._request(pause.so_far, turn)
        is_ours = not (self.follow_ups.is_borrowed or self._is_for_the_server(pause.so_far))
        if isinstance(request.action, Task) and is_ours:
            self._ahead = request, pause.so_far
            self.queue.submit(request)

    def _withdraw(self) -> None:
        if self._ahead and self._ahead[0].turn.withdraw():
            self._ahead[0].stop.set()
            self._ahead = None

    def _end_turn(self, heard: Heard) -> None:
        is_answered = self._ahead and self._ahead[0].turn.is_over
        if heard.refusal:
            self._withdraw()
        elif (
            not is_answered
            and self._is_for_the_server(heard)
            and (words := self.realtime.words_in(heard.samples[samples_in(heard.call_seconds) :]))
        ):
            words = repair_slips(self.listener.phrase.removed_from_start(words))
            if plain(words) != plain(heard.text):
                self._withdraw()
            heard = replace(heard, words=Transcript(words))
        is_lent = not self._ahead and self.follow_ups.lend(heard if heard.follow_up else None)
        is_request = not heard.follow_up or (not is_lent and (heard.text or heard.refusal))
        if is_request and not (self._ahead and self._ahead[0].turn.end()):
            self.queue.submit(self._request(heard, SpokenTurn()))
        self._stop_taking()
        if is_request and self.save_folder:
            save_request(self.save_folder, heard.samples)

    def _is_for_the_server(self, heard: Heard) -> bool:
        """A plain command opens no session. Sound is sent only in a talk that a call began."""
        follow_ups, words = self.follow_ups, heard.words
        if not (self.realtime.is_usable and follow_ups.follows_a_call) or follow_ups.is_borrowed:
            return False
        is_plain = not words.is_unsure and self.router.planner().is_plain(words.text)
        return bool(words.text) and not is_plain

    def _stop_taking(self) -> None:
        self._withdraw()
        self._ahead = None
        self.listener.reset()
        self.queue.release()

    def _request(self, heard: Heard, turn: SpokenTurn) -> Request:
        text, meant = self.router.heard(heard.text, heard.words.rivals)
        action: Action = heard.refusal or meant
        if heard.words.is_unsure and not isinstance(action, Stop):  # to stop does no harm
            action = Say(reply("say_again"))
        speech_ended = self._clock.moment(heard.seconds_ago)
        return Request("voice", text, action, arrived_at=speech_ended, turn=turn)
