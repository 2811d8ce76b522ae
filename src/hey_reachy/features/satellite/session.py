"""Answers one connected Home Assistant. Speaking takes a thread of its own, as pings go on."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from aioesphomeapi import MediaPlayerEntityFeature as Can
from aioesphomeapi import api_pb2 as api
from google.protobuf.message import Message

from hey_reachy.core.threads import unattended
from hey_reachy.features.satellite.announcer import SOUND_RATE, Announcer
from hey_reachy.features.satellite.identity import Identity
from hey_reachy.features.satellite.link import Link
from hey_reachy.features.satellite.player import Player
from hey_reachy.features.voice.volume import Volume

log = logging.getLogger(__name__)

SPEAKER = 1  # the key of our one entity
CHUNK_BYTES = 2048
MOST_TURNS_AT_ONCE = 8
MOST_QUESTIONS = 3


class Session:
    def __init__(
        self, link: Link, identity: Identity, announcer: Announcer, player: Player, volume: Volume
    ) -> None:
        self._link = link
        self._identity = identity
        self._announcer = announcer
        self._player = player
        self._volume = volume
        self._reported_percent: int | None = None
        self._turns = threading.Semaphore(MOST_TURNS_AT_ONCE)
        self._answer = b""
        self._questions_left = 0
        self._goes_on = False

    def serve(self) -> None:
        while not isinstance(message := self._link.receive(), api.DisconnectRequest):
            self._handle(message)
        self._link.send(api.DisconnectResponse())

    def report_volume(self) -> None:
        """If it has changed since Home Assistant asked. Any thread may call this."""
        if self._reported_percent not in (None, self._volume.percent):
            self._send_state()

    def _handle(self, message: Message | None) -> None:
        send = self._link.send
        match message:
            case api.HelloRequest():
                name = self._identity.name
                send(api.HelloResponse(api_version_major=1, api_version_minor=12, name=name))
            case api.PingRequest():
                send(api.PingResponse())
            case api.DeviceInfoRequest():
                send(self._identity.device_info())
            case api.ListEntitiesRequest():
                send(_speaker())
                send(api.ListEntitiesDoneResponse())
            case api.SubscribeStatesRequest():
                self._send_state()
            case api.VoiceAssistantConfigurationRequest():
                send(api.VoiceAssistantConfigurationResponse())  # the wake phrase is ours
            case api.MediaPlayerCommandRequest(has_volume=True):
                self._volume.set(round(message.volume * 100))
                self._send_state()
            case api.MediaPlayerCommandRequest(has_media_url=True, announcement=True):
                self._begin(partial(self._announcer.announce, "", message.media_url))
            case api.MediaPlayerCommandRequest(has_media_url=True):
                self._player.play(message.media_url, partial(self._begin, self._send_state))
                self._send_state()
            case api.MediaPlayerCommandRequest(command=api.MEDIA_PLAYER_COMMAND_STOP):
                self._player.stop()
            case api.VoiceAssistantAnnounceRequest():
                self._questions_left = MOST_QUESTIONS
                sounds = (message.preannounce_media_id, "" if message.text else message.media_id)
                self._begin(partial(self._say, message.text, message.start_conversation, *sounds))
            case api.VoiceAssistantResponse():
                self._send_answer()
            case api.VoiceAssistantEventResponse():
                self._follow(message.event_type, {each.name: each.value for each in message.data})

    def _follow(self, event: int, facts: dict[str, str]) -> None:
        """In a conversation that Home Assistant began, its own agent replies to the answer."""
        if event == api.VOICE_ASSISTANT_INTENT_END:
            self._goes_on = facts.get("continue_conversation") == "1" and self._questions_left > 0
        elif event == api.VOICE_ASSISTANT_TTS_START:
            self._begin(partial(self._say, facts.get("text", ""), self._goes_on))

    def _say(self, text: str, is_question: bool, *sound_urls: str) -> None:
        was_given = self._announcer.announce(text, *sound_urls)
        self._link.send(api.VoiceAssistantAnnounceFinished(success=was_given))
        if is_question:  # with no answer too, as Home Assistant would wait for ever
            self._questions_left -= 1
            self._answer = self._announcer.answer() if was_given else b""
            self._link.send(api.VoiceAssistantRequest(start=True))

    def _send_answer(self) -> None:
        answer, self._answer = self._answer, b""
        for start in range(0, len(answer), CHUNK_BYTES):
            self._link.send(api.VoiceAssistantAudio(data=answer[start : start + CHUNK_BYTES]))
        self._link.send(api.VoiceAssistantAudio(end=True))

    def _send_state(self) -> None:
        self._reported_percent = percent = self._volume.percent
        is_playing = self._player.is_playing
        state = api.MEDIA_PLAYER_STATE_PLAYING if is_playing else api.MEDIA_PLAYER_STATE_IDLE
        self._link.send(
            api.MediaPlayerStateResponse(key=SPEAKER, state=state, volume=percent / 100)
        )

    def _begin(self, turn: Callable[[], object]) -> None:
        def take_turn() -> None:
            try:
                turn()
            except OSError as error:
                log.warning("Home Assistant left during its announcement: %s.", error)
            finally:
                self._turns.release()

        if self._turns.acquire(blocking=False):
            unattended(take_turn)
        else:
            log.warning("Dropped an announcement, as %d are waiting.", MOST_TURNS_AT_ONCE)
            self._link.send(api.VoiceAssistantAnnounceFinished(success=False))


def _speaker() -> Message:
    shape = {"format": "wav", "sample_rate": SOUND_RATE, "num_channels": 1, "sample_bytes": 2}
    speaker: Message = api.ListEntitiesMediaPlayerResponse(
        object_id="speaker",
        key=SPEAKER,
        name="Speaker",
        feature_flags=Can.VOLUME_SET | Can.PLAY_MEDIA | Can.STOP | Can.MEDIA_ANNOUNCE,
        supported_formats=[
            api.MediaPlayerSupportedFormat(purpose=purpose, **shape)
            for purpose in api.MediaPlayerFormatPurpose.values()
        ],
    )
    return speaker
