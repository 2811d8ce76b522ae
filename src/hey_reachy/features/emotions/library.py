"""Emotion moves: Pollen's recorded library, loaded once, or our own dozen in its place."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic_core import from_json

from hey_reachy.core.installation import command
from hey_reachy.features.emotions.built_in import builtin_moves
from hey_reachy.features.robot.frames import pose_rows
from hey_reachy.features.robot.moves import LONGEST_MOVE_SECONDS, Move

log = logging.getLogger(__name__)

SOUND_SUFFIXES = (".wav", ".ogg", ".oga", ".opus", ".flac", ".mp3")


@dataclass(frozen=True)
class Emotion:
    name: str
    description: str
    move: Move
    sound: Path | None = None


Emotions = dict[str, Emotion]


def load_emotions(folder: Path | None) -> Emotions:
    """Every emotion by its name, in the order of the names."""
    emotions = _read_library(folder) if folder else []
    if emotions:
        log.info("Emotions: %d moves from %s.", len(emotions), folder)
    else:
        emotions = [Emotion(name, about, move) for name, about, move in builtin_moves()]
        log.warning(
            "Emotions: %s, so %d built-in moves stand in. Run %s, or set EMOTIONS_DIR.",
            f"{folder} holds no moves" if folder else "Pollen's library is not on this machine",
            len(emotions),
            command("setup"),
        )
    return {emotion.name: emotion for emotion in sorted(emotions, key=lambda e: e.name)}


def _read_library(folder: Path) -> list[Emotion]:
    emotions = []
    # Pollen's data sets keep their moves at the top or under data/.
    for path in [*folder.glob("*.json"), *folder.glob("*/*.json")]:
        try:
            emotions.append(_read_recording(path))
        except (OSError, ValueError, LookupError, TypeError) as error:
            log.warning("Emotions: skipped %s, which is not a whole move (%r).", path, error)
    return emotions


def _read_recording(path: Path) -> Emotion:
    recording = from_json(path.read_bytes())  # three times as quick as the json module
    frames = recording["set_target_data"]
    times = np.asarray(recording["time"], dtype=float) - recording["time"][0]
    poses = pose_rows(
        [frame["head"] for frame in frames],
        [frame["antennas"] for frame in frames],
        [frame.get("body_yaw", 0.0) for frame in frames],
    )
    if len(times) != len(poses) or not np.isfinite(poses).all():
        raise ValueError("its frames and times do not match, or are not numbers")
    if not (np.all(np.diff(times) >= 0) and 0 < times[-1] <= LONGEST_MOVE_SECONDS):
        raise ValueError(f"its times must rise, for at most {LONGEST_MOVE_SECONDS:.0f} s")
    sounds = (path.with_suffix(suffix) for suffix in SOUND_SUFFIXES)
    return Emotion(
        path.stem,
        recording.get("description", ""),
        Move(times, poses, eased=False),
        next((sound for sound in sounds if sound.is_file()), None),
    )
