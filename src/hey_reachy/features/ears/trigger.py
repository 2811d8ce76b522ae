"""Spoken requests. All of this runs on the listener's thread."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from hey_reachy.core.events import Listening, Subscriber
from hey_reachy.features.ears.audio import Samples
from hey_reachy.features.ears.dictation import Heard
from hey_reachy.features.ears.follow_ups import FollowUps
from hey_reachy.features.ears.listener import Listener, News, ToldToStop, Woke
from hey_reachy.features.ears.microphone import Microphone
from hey_reachy.features.ears.recordings import save_request
from hey_reachy.features.mute.switch import MuteSwitch
from hey_reachy.features.planning.routing import Router
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Action, Request, Say, Stop
from hey_reachy.features.voice.speech import Voice
from hey_reachy.language.locale import reply


@dataclass(frozen=True)
class VoiceTrigger:
    listener: Listener
    router: Router
    queue: Queue
    voice: Voice
    publish: Subscriber
    mute: MuteSwitch
    follow_ups: FollowUps
    cue: Callable[[], None]
    """Shows that the robot listens. It must not wait."""
    save_folder: Path | None

    def run_on(self, microphone: Microphone) -> float:
        """Until the microphone is closed."""
        for sound in microphone.spells():
            self.run(sound)
        return 0

    def run(self, blocks: Iterable[Samples]) -> None:
        """Listen until the sound ends."""
        try:
            for block in blocks:
                self._react(self._listen(block))
            if not self.mute.muted:
                self._react(self.listener.finish())
        finally:
            self.listener.reset()
            self.queue.release()

    def _listen(self, block: Samples) -> News:
        if self.mute.muted:
            self.follow_ups.lend(None)
            self.listener.reset()
            self.queue.release()
            return None
        busy = self.queue.busy
        if not (busy or self.listener.is_taking_request) and self.follow_ups.take():
            self.listener.expect_follow_up()
            self._attend(follow_up=True)
        busy |= self.queue.is_ringing
        return self.listener.feed(block, busy=busy, own_words=self.voice.own_words)

    def _react(self, news: News) -> None:
        match news:
            case ToldToStop():
                self.queue.stop_everything()
            case Woke():
                self.follow_ups.start_afresh()
                self._attend(follow_up=False)
            case Heard():
                is_lent = self.follow_ups.lend(news if news.follow_up else None)
                if not news.follow_up or (not is_lent and (news.text or news.refusal)):
                    self._submit(news)
                self.queue.release()

    def _attend(self, *, follow_up: bool) -> None:
        self.queue.hold()
        self.queue.interrupt()
        self.cue()
        self.publish(Listening(follow_up=follow_up))

    def _submit(self, heard: Heard) -> None:
        speech_ended = time.monotonic() - heard.seconds_ago
        text = self.router.likeliest([heard.text, *heard.rivals])
        action: Action = heard.refusal or self.router.spoken(text)
        if heard.is_unsure and not isinstance(action, Stop):  # to stop is never the greater harm
            action = Say(reply("say_again"))
        self.queue.submit(Request("voice", text, action, arrived_at=speech_ended))
        if self.save_folder:
            save_request(self.save_folder, heard.samples)
