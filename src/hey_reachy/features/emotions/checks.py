"""What `doctor` checks of the emotion moves."""

from hey_reachy.core.installation import command
from hey_reachy.core.running import Verdict
from hey_reachy.features.emotions.library import load_emotions
from hey_reachy.features.emotions.settings import EmotionSettings
from hey_reachy.features.emotions.setup import emotions_folder
from hey_reachy.launcher.assets import Assets


def emotions(assets: Assets, settings: EmotionSettings) -> Verdict:
    folder = emotions_folder(assets, settings)
    emotions = load_emotions(folder)
    if any(emotion.move.eased for emotion in emotions.values()):
        return "warn", f"Only the built-in moves. Run {command('setup')}, or set EMOTIONS_DIR."
    return "ok", f"{len(emotions)} moves in {folder}."


CHECKS = (emotions,)
