"""What `doctor` checks of the sentence encoder."""

from hey_reachy.core.installation import command
from hey_reachy.core.running import Verdict
from hey_reachy.features.encoder.setup import ENCODER_NAME
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.launcher.assets import Assets


def meaning(assets: Assets) -> Verdict:
    if (folder := assets.find(ENCODER_NAME)) is None:
        return (
            "warn",
            f"MiniLM is missing, so requests are told by words alone. Run {command('setup')}.",
        )
    SentenceEncoder(folder).vector("hello")
    return "ok", f"{ENCODER_NAME} reads sentences."


CHECKS = (meaning,)
