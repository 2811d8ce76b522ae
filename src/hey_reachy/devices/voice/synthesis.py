"""Text to sound, by Piper, by espeak-ng, or by a Wyoming server."""

import io
import json
import subprocess
import time
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from wyoming.event import Event

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command
from hey_reachy.core.onnx_models import light_session
from hey_reachy.core.wyoming import WyomingServer
from hey_reachy.devices.voice.sound import Sound, from_pcm

ESPEAK_SECONDS = 20
PIPER_THREADS = 2
TIMED_WORDS = "Your timer is set for ten minutes."
MOST_KEPT_PHRASES, LONGEST_KEPT_CHARS = 16, 40  # up to 4 MB


class Synthesiser(Protocol):
    name: str

    def synthesise(self, text: str) -> Sound | None: ...


class Piper:
    name = "Piper"

    def __init__(self, voice_file: Path) -> None:
        from piper import PiperConfig, PiperVoice  # this loads onnxruntime

        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{voice_file}.json").read_bytes()))
            session = light_session(voice_file, PIPER_THREADS)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise Unavailable(
                f"Piper cannot load {voice_file} ({error}). Delete it and run {command('setup')}."
            ) from error
        self._voice = PiperVoice(session=session, config=config)
        self._kept = lru_cache(MOST_KEPT_PHRASES)(self._made)

    def synthesise(self, text: str) -> Sound:
        return self._kept(text) if len(text) <= LONGEST_KEPT_CHARS else self._made(text)

    def pace(self) -> float:
        """The seconds that it takes here for one second of speech."""
        self._made(TIMED_WORDS)  # the first is slower
        began = time.perf_counter()
        seconds = self._made(TIMED_WORDS).seconds
        return (time.perf_counter() - began) / seconds

    def _made(self, text: str) -> Sound:
        rate = self._voice.config.sample_rate
        sentences = [chunk.audio_float_array for chunk in self._voice.synthesize(text)]
        return Sound(np.concatenate(sentences, dtype=np.float32), rate)


class Espeak:
    name = "espeak-ng"

    def synthesise(self, text: str) -> Sound:
        finished = subprocess.run(
            ["espeak-ng", "-v", "en-us", "--stdin", "--stdout"],
            input=text.encode(),
            capture_output=True,
            timeout=ESPEAK_SECONDS,
            check=True,
        )
        return Sound.read(io.BytesIO(finished.stdout))


class RemoteVoice:
    name = "The Wyoming server"

    def __init__(self, server: WyomingServer) -> None:
        self._server = server

    def synthesise(self, text: str) -> Sound | None:
        answer = self._server.ask_if_up([Event("synthesize", {"text": text})], "audio-stop")
        chunks = [each for each in answer if each.type == "audio-chunk"]
        if not (chunks and chunks[0].data["width"] == 2):
            return None
        samples = from_pcm(b"".join(each.payload or b"" for each in chunks))
        return Sound(samples[:: chunks[0].data["channels"]], chunks[0].data["rate"])
