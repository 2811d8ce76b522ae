"""One encrypted connection of the ESPHome API. One thread reads, and any thread may send."""

import socket
import struct
import threading
import time

from aioesphomeapi.core import MESSAGE_TYPE_TO_PROTO
from cryptography.exceptions import InvalidTag
from google.protobuf.message import Message
from noise.connection import NoiseConnection

HANDSHAKE_SECONDS = 5.0
SILENT_SECONDS = 150.0  # Home Assistant pings every 20 s
FRAME = struct.Struct(">BH")  # 1 for "encrypted", and the length
HEADER = struct.Struct(">HH")  # the message's type and length


class Link:
    def __init__(self, peer: socket.socket) -> None:
        self._peer = peer
        self._sending = threading.Lock()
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
