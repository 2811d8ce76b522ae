"""Finds and opens the sound card for the microphone or the speaker."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from hey_reachy.core.errors import Unavailable, carrying_on

Direction = Literal["input", "output"]

# In order of preference: a Wireless robot's shared ALSA devices, then the USB card's names.
ROBOT_DEVICE_NAMES = {
    "input": ("reachymini_audio_src", "reachy mini audio", "respeaker"),
    "output": ("reachymini_audio_sink", "reachy mini audio", "respeaker"),
}
INPUT_BUFFER_SECONDS = 0.1  # no sound is lost while another thread holds Python for so long
ALSA_CARD = re.compile(r"(?:plug)?hw:(?:CARD=)?(?P<card>\w+)(?:,.*)?")


@dataclass(frozen=True)
class SoundDevice:
    index: int
    name: str
    rate: int
    channels: int

    @property
    def is_robots(self) -> bool:
        names = (name for names in ROBOT_DEVICE_NAMES.values() for name in names)
        return any(name in self.name.lower() for name in names)

    @property
    def lasting_name(self) -> str:
        """Without the card's number, which may change when it is plugged in again."""
        return re.sub(r" \(hw:[\d,]+\)$", "", self.name)


class SoundCards:
    """PortAudio, shared by the microphone's thread and the speaker's.

    It lists devices only when it starts, and can be restarted only while no stream is open.
    """

    def __init__(self, card: str | None) -> None:
        self._card = card and f"hw:{card}"
        self._lock = threading.RLock()
        self._open_streams = 0
        self.wants_fresh_list = False

    def list_anew(self) -> None:
        self.wants_fresh_list = True

    def names(self, direction: Direction) -> list[str]:
        """Empty where PortAudio is not installed."""
        with carrying_on(), self._lock:
            devices = _devices(list(_port_audio().query_devices()), direction)
            return list(dict.fromkeys(device.lasting_name for device in devices))
        return []

    def find(self, direction: Direction, wanted: str | None) -> SoundDevice:
        """The `wanted` device, else ALSA's card, else the robot's, else the system's default."""
        sounddevice = _port_audio()
        with self._lock:
            try:
                if self.wants_fresh_list and not self._open_streams:
                    sounddevice._terminate()
                    sounddevice._initialize()
                    self.wants_fresh_list = False
                listed = list(sounddevice.query_devices())
                default = sounddevice.default.device[direction]
                return choose_device(listed, default, direction, wanted or self._card)
            except (Unavailable, sounddevice.PortAudioError) as error:
                self.wants_fresh_list = True
                raise Unavailable(str(error)) from error

    @contextmanager
    def stream(
        self,
        direction: Direction,
        wanted: str | None,
        callback: Callable[..., None],
        block_seconds: float = 0.0,
    ) -> Iterator[tuple[SoundDevice, Any]]:
        """A device and its stream, not yet started. `callback` runs on PortAudio's thread."""
        sounddevice = _port_audio()
        with self._lock:
            device = self.find(direction, wanted)
            self._open_streams += 1
        kind = sounddevice.InputStream if direction == "input" else sounddevice.OutputStream
        try:
            stream = kind(
                device=device.index,
                samplerate=device.rate,
                channels=device.channels,
                dtype="float32",
                blocksize=round(device.rate * block_seconds),
                latency=INPUT_BUFFER_SECONDS if direction == "input" else None,
                callback=callback,
            )
            with closing(stream):
                yield device, stream
        except (sounddevice.PortAudioError, TimeoutError) as error:
            self.wants_fresh_list = True
            part = "microphone" if direction == "input" else "speaker"
            raise Unavailable(
                f"The {part} {device.name} failed ({error}). "
                "Check its cable, and that no other program has it."
            ) from error
        finally:
            with self._lock:
                self._open_streams -= 1


def _port_audio() -> Any:
    # Importing sounddevice starts PortAudio, which probes every card.
    try:
        import sounddevice
    except OSError as error:
        raise Unavailable(f"{error}. Run `sudo apt-get install libportaudio2`.") from error
    return sounddevice


def choose_device(
    listed: list[dict[str, Any]], default_index: int, direction: Direction, wanted: str | None
) -> SoundDevice:
    devices = _devices(listed, direction)
    if wanted:
        matches = _named(devices, wanted)
    else:
        matches = [d for name in ROBOT_DEVICE_NAMES[direction] for d in _named(devices, name)]
        matches += [d for d in devices if d.index == default_index]
    if matches:
        return matches[0]
    present = ", ".join(f"{d.index} ({d.name})" for d in devices) or "none"
    which = f" matches {wanted!r}" if wanted else " was found"
    raise Unavailable(f"No sound {direction} device{which}. Devices present: {present}.")


def _devices(listed: list[dict[str, Any]], direction: Direction) -> list[SoundDevice]:
    return [
        SoundDevice(d["index"], d["name"], int(d["default_samplerate"]), min(channels, 2))
        for d in listed
        if (channels := d[f"max_{direction}_channels"]) > 0
    ]


def _named(devices: list[SoundDevice], wanted: str) -> list[SoundDevice]:
    if wanted.isdecimal():
        return [d for d in devices if d.index == int(wanted)]
    if alsa := ALSA_CARD.fullmatch(wanted):
        # PortAudio shows "(hw:2,0)". ALSA links a card's name to its number.
        number = Path("/proc/asound", alsa["card"]).resolve().name.removeprefix("card")
        wanted = f"(hw:{number}," if number.isdecimal() else alsa["card"]
    matches = [d for d in devices if wanted.lower() in d.name.lower()]
    return sorted(matches, key=lambda d: d.name.lower() != wanted.lower())
