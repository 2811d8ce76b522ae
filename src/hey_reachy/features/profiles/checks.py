"""What `doctor` checks of profiles."""

from hey_reachy.core.running import Verdict
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.profiles.settings import ProfileSettings


def profiles(settings: ProfileSettings) -> Verdict:
    choice = ProfileChoice(settings)
    good, problems = choice.shelf.read_all()
    if problems:
        return "warn", " ".join(problems)
    return "ok", f"{len(good)} profiles. It starts as {choice.current().name}."


CHECKS = (profiles,)
