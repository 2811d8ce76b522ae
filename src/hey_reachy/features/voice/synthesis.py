"""Text to sound, by Piper or by espeak-ng."""

import io
import json
import subprocess
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command
from hey_reachy.core.onnx_models import light_session
from hey_reachy.features.voice.sound import Sound

ESPEAK_SECONDS = 20
PIPER_THREADS = 2
MOST_KEPT_PHRASES, LONGEST_KEPT_CHARS = 16, 40  # up to 4 MB


class Synthesiser(Protocol):
    name: str

    def synthesise(self, text: str) -> Sound: ...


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
