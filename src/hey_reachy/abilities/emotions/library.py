"""Emotion moves: Pollen's recorded library, loaded once, or our own dozen in its place.

Ours carry names from that library, so a request for one works with either.
"""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic_core import from_json

from hey_reachy.abilities.emotions.settings import EmotionSettings
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command
from hey_reachy.core.threads import in_background
from hey_reachy.devices.robot.moves import LONGEST_MOVE_SECONDS, Move, Pose, pose_rows
from hey_reachy.launcher import hub
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.processes import INSTALL_SECONDS

log = logging.getLogger(__name__)

SOUND_SUFFIXES = (".wav", ".ogg", ".oga", ".opus", ".flac", ".mp3")
EMOTIONS_REPO = "pollen-robotics/reachy-mini-emotions-library"
EMOTIONS_NAME = "reachy-mini-emotions-library"
EMOTIONS_SECONDS = 90.0


def _pose(spread: float = 10, **head: float) -> Pose:
    """`spread` is how far both antennas lean outward: 0 is upright, 150 hangs down."""
    return Pose(right_antenna=-spread, left_antenna=spread, **head)


def _move(*steps: tuple[float, Pose]) -> Move:
    return Move.through(Pose(), *steps, (0.7, Pose()))


def builtin_moves() -> dict[str, Move]:
    bounce = [(0.25, _pose(45, z=10, pitch=-12)), (0.25, _pose(0, z=-4, pitch=2))]
    sway = [(0.4, _pose(35, roll=14, z=6)), (0.4, _pose(5, roll=-14, z=6))]
    giggle = [(0.16, _pose(30, pitch=-16, z=5)), (0.16, _pose(15, pitch=-9))]
    tremble = [(0.12, _pose(115, x=-14, z=-14, yaw=side)) for side in (4, -4)]
    fume = [(0.2, _pose(75, x=10, pitch=12, yaw=side)) for side in (10, -10)]
    tall = _pose(0, z=12, pitch=-18)
    slumped = _pose(140, z=-16, pitch=22)
    startled = _pose(0, x=-12, z=12, pitch=-12)
    tilted = Pose(x=8, roll=18, right_antenna=-50, left_antenna=0)
    thinking = Pose(roll=-10, pitch=-14, yaw=25, right_antenna=0, left_antenna=45)
    yawn = _pose(60, z=8, pitch=-20)
    survey = [(0.6, tall), (0.6, tall.shifted(yaw=20)), (0.8, tall.shifted(yaw=-20))]
    bow = [(0.6, _pose(50, pitch=18)), (0.5, _pose(0, z=8, pitch=-8))]
    mope = [(1.4, slumped), (0.9, slumped.shifted(yaw=12)), (1.1, slumped.shifted(yaw=-12))]
    return {
        "success1": _move(*bounce * 3),
        "proud1": _move(*survey),
        "cheerful1": _move(*sway * 3),
        "laughing1": _move((0.3, _pose(20, pitch=-10)), *giggle * 5),
        "welcoming1": _move(*bow, *sway),
        "sad1": _move(*mope),
        "surprised1": _move((0.25, startled), (1.0, startled)),
        "curious1": _move((0.6, tilted), (1.2, tilted.shifted(x=5))),
        "thoughtful1": _move((0.8, thinking), (1.4, thinking)),
        "scared1": _move((0.4, tremble[0][1]), *tremble * 5),
        "irritated1": _move((0.4, fume[0][1]), *fume * 3),
        "tired1": _move((1.2, yawn), (0.5, yawn), (1.6, slumped)),
    }


@dataclass(frozen=True)
class Emotion:
    move: Move
    sound: Path | None = None


Emotions = dict[str, Emotion]


def load_emotions(folder: Path | None) -> Emotions:
    """Every emotion by its name, in the order of the names."""
    emotions = _read_library(folder) if folder else {}
    if emotions:
        log.info("Emotions: %d moves from %s.", len(emotions), folder)
    else:
        emotions = {name: Emotion(move) for name, move in builtin_moves().items()}
        log.warning(
            "Emotions: %s, so %d built-in moves stand in. Run %s, or set EMOTIONS_DIR.",
            f"{folder} holds no moves" if folder else "Pollen's library is not on this machine",
            len(emotions),
            command("setup"),
        )
    return dict(sorted(emotions.items()))


def _read_library(folder: Path) -> Emotions:
    emotions = {}
    # Pollen's data sets keep their moves at the top or under data/.
    for path in [*folder.glob("*.json"), *folder.glob("*/*.json")]:
        try:
            emotions[path.stem] = _read_recording(path)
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
    sound = next((each for each in sounds if each.is_file()), None)
    return Emotion(Move(times, poses, eased=False), sound)


def emotions_folder(assets: Assets, settings: EmotionSettings) -> Path | None:
    own = settings.emotions_dir or assets.find(EMOTIONS_NAME)
    return own or hub.cached_copy(EMOTIONS_REPO, "dataset")


def fetch_emotions(assets: Assets, settings: EmotionSettings, *, again: bool) -> Path | None:
    if found := emotions_folder(assets, settings):
        return found
    what = "Pollen's emotion library"
    assets.require_hub(what)
    if assets.was_tried(EMOTIONS_NAME) and not again:
        return None
    files = hub.list_files(EMOTIONS_REPO, (".json", *SOUND_SUFFIXES), kind="dataset")
    assets.consent.require_download(what, sum(file.size for file in files), assets.downloads)
    folder = assets.downloads / EMOTIONS_NAME
    fetching = in_background(hub.download_folder, what, files, folder, assets.consent.arrived)
    try:
        fetching.result(INSTALL_SECONDS if again else EMOTIONS_SECONDS)
    except TimeoutError:
        raise Unavailable(f"{what} is slow to download. A later start will use it.") from None
    return folder
