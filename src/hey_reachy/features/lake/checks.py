"""What `doctor` checks of the sensor tables."""

from hey_reachy.core.running import Verdict
from hey_reachy.features.lake.choice import open_lake
from hey_reachy.features.lake.retention import coming_pruning
from hey_reachy.features.lake.settings import LakeSettings


def lake(settings: LakeSettings) -> Verdict:
    lake = open_lake(settings)
    if coming := coming_pruning(settings.lake_file):
        return "warn", " ".join(coming)
    return "ok", f"{len(lake.tables()['tables'])} sensor tables in {lake.store.description}."


CHECKS = (lake,)
