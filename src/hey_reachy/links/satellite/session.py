"""Answers one connected Home Assistant. Speaking takes a thread of its own, as pings go on."""

import logging
import socket
import struct
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Lock, Semaphore

from aioesphomeapi import MediaPlayerEntityFeature as Can
from aioesphomeapi import api_pb2 as api
from aioesphomeapi.core import MESSAGE_TYPE_TO_PROTO
from cryptography.exceptions import InvalidTag
from google.protobuf.message import Message
from noise.connection import NoiseConnection

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.threads import unattended
from hey_reachy.devices.player.decoding import decoded
from hey_reachy.devices.player.player import Player, Track
from hey_reachy.devices.voice.sound import Volume
from hey_reachy.links.satellite.announcer import SOUND_RATE, Announcer
from hey_reachy.links.satellite.identity import Identity
from hey_reachy.words.locale import reply

log = logging.getLogger(__name__)

HANDSHAKE_SECONDS = 5.0
SILENT_SECONDS = 150.0  # Home Assistant pings every 20 s
FRAME = struct.Struct(">BH")  # 1 for "encrypted", and the length
HEADER = struct.Struct(">HH")  # the message's type and length
SPEAKER = 1  # the key of our one entity
CHUNK_BYTES = 2048
MOST_TURNS_AT_ONCE = 8
MOST_QUESTIONS = 3


class Link:
    """One encrypted connection of the ESPHome API. One thread reads, and any thread may send."""

    def __init__(self, peer: socket.socket) -> None:
        self._peer = peer
        self._sending = Lock()
        self._noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")
        self._numbers = {kind: number for number, kind in MESSAGE_TYPE_TO_PROTO.items()}
        self._deadline = time.monotonic() + HANDSHAKE_SECONDS

    def shake_hands(self, key: bytes, name: str, mac: str) -> None:
        """The refusals have ESPHome's words, from which Home Assistant knows to ask for the key."""
        hello = self._read_frame()
        self._write_frame(f"\1{name}\0{mac}\0".encode())
        self._noise.set_as_responder()
        self._noise.set_psks(key)
        self._noise.set_prologue(b"NoiseAPIInit" + len(hello).to_bytes(2, "big") + hello)
        self._noise.start_handshake()
        try:
            self._noise.read_message(self._read_frame()[1:])
        except (InvalidTag, ValueError) as error:
            self._write_frame(b"\1Handshake MAC failure")
            raise ConnectionError("its key is not SATELLITE_KEY") from error
        self._write_frame(b"\0" + self._noise.write_message())

    def receive(self) -> Message | None:
        """None for a kind that is newer than our library."""
        plain = self._noise.decrypt(self._read_frame())
        # Only now, since a recorded handshake could be played again, but not a message.
        self._deadline = time.monotonic() + SILENT_SECONDS
        kind = MESSAGE_TYPE_TO_PROTO.get(HEADER.unpack_from(plain)[0])
        return kind.FromString(plain[HEADER.size :]) if kind else None

    def send(self, message: Message) -> None:
        body = message.SerializeToString()
        with self._sending:
            header = HEADER.pack(self._numbers[type(message)], len(body))
            self._write_frame(self._noise.encrypt(header + body))

    def _read_frame(self) -> bytes:
        is_encrypted, length = FRAME.unpack(self._read(FRAME.size))
        if is_encrypted != 1:  # as Home Assistant's first try always is
            self._write_frame(b"\1Bad indicator byte")
            raise ConnectionError("it sent no key")
        return self._read(length)

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            self._peer.settimeout(max(0.001, self._deadline - time.monotonic()))
            if not (more := self._peer.recv(size - len(data))):
                raise ConnectionError("it hung up")
            data += more
        return data

    def _write_frame(self, data: bytes) -> None:
        self._peer.sendall(FRAME.pack(1, len(data)) + data)


@dataclass(eq=False, repr=False)
class Session:
    link: Link
    identity: Identity
    announcer: Announcer
    player: Player
    volume: Volume
    _reported_percent: int | None = None
    _turns: Semaphore = field(default_factory=lambda: Semaphore(MOST_TURNS_AT_ONCE))
    _answer: bytes = b""
    _questions_left: int = 0
    _goes_on: bool = False

    def serve(self) -> None:
        while not isinstance(message := self.link.receive(), api.DisconnectRequest):
            self._handle(message)
        self.link.send(api.DisconnectResponse())

    def report_volume(self) -> None:
        """If it has changed since Home Assistant asked. Any thread may call this."""
        if self._reported_percent not in (None, self.volume.percent):
            self._send_state()

    def _handle(self, message: Message | None) -> None:
        send = self.link.send
        match message:
            case api.HelloRequest():
                name = self.identity.name
                send(api.HelloResponse(api_version_major=1, api_version_minor=12, name=name))
            case api.PingRequest():
                send(api.PingResponse())
            case api.DeviceInfoRequest():
                send(self.identity.device_info())
            case api.ListEntitiesRequest():
                send(_speaker())
                send(api.ListEntitiesDoneResponse())
            case api.SubscribeStatesRequest():
                self._send_state()
            case api.VoiceAssistantConfigurationRequest():
                send(api.VoiceAssistantConfigurationResponse())  # the wake phrase is ours
            case api.MediaPlayerCommandRequest(has_volume=True):
                self.volume.set(round(message.volume * 100))
                self._send_state()
            case api.MediaPlayerCommandRequest(has_media_url=True, announcement=True):
                self._begin(partial(self.announcer.announce, "", message.media_url))
            case api.MediaPlayerCommandRequest(has_media_url=True):
                self._begin(partial(self._play, message.media_url))
            case api.MediaPlayerCommandRequest(command=api.MEDIA_PLAYER_COMMAND_STOP):
                self.player.stop()
            case api.VoiceAssistantAnnounceRequest():
                self._questions_left = MOST_QUESTIONS
                sounds = (message.preannounce_media_id, "" if message.text else message.media_id)
                self._begin(partial(self._say, message.text, message.start_conversation, *sounds))
            case api.VoiceAssistantResponse():
                self._send_answer()
            case api.VoiceAssistantEventResponse():
                self._follow(message.event_type, {each.name: each.value for each in message.data})

    def _play(self, url: str) -> None:
        report = partial(self._begin, self._send_state)
        with carrying_on("Home Assistant's music is not played."):
            self.player.play(
                [Track(reply("from_the_home"), partial(decoded, url), at_the_end=report)]
            )
        self._send_state()

    def _follow(self, event: int, facts: dict[str, str]) -> None:
        """In a conversation that Home Assistant began, its own agent replies to the answer."""
        if event == api.VOICE_ASSISTANT_INTENT_END:
            self._goes_on = facts.get("continue_conversation") == "1" and self._questions_left > 0
        elif event == api.VOICE_ASSISTANT_TTS_START:
            self._begin(partial(self._say, facts.get("text", ""), self._goes_on))

    def _say(self, text: str, is_question: bool, *sound_urls: str) -> None:
        was_given = self.announcer.announce(text, *sound_urls)
        self.link.send(api.VoiceAssistantAnnounceFinished(success=was_given))
        if is_question:  # with no answer too, as Home Assistant would wait for ever
            self._questions_left -= 1
            self._answer = self.announcer.answer() if was_given else b""
            self.link.send(api.VoiceAssistantRequest(start=True))

    def _send_answer(self) -> None:
        answer, self._answer = self._answer, b""
        for start in range(0, len(answer), CHUNK_BYTES):
            self.link.send(api.VoiceAssistantAudio(data=answer[start : start + CHUNK_BYTES]))
        self.link.send(api.VoiceAssistantAudio(end=True))

    def _send_state(self) -> None:
        self._reported_percent = percent = self.volume.percent
        is_playing = self.player.now is not None
        state = api.MEDIA_PLAYER_STATE_PLAYING if is_playing else api.MEDIA_PLAYER_STATE_IDLE
        self.link.send(api.MediaPlayerStateResponse(key=SPEAKER, state=state, volume=percent / 100))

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
            self.link.send(api.VoiceAssistantAnnounceFinished(success=False))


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
