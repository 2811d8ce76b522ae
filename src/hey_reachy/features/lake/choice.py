"""Opens the back end that DATALAKE_BACKEND names."""

from hey_reachy.features.lake.athena import AthenaStore
from hey_reachy.features.lake.lambdas import LambdaStore
from hey_reachy.features.lake.local import LocalStore
from hey_reachy.features.lake.queries import Lake
from hey_reachy.features.lake.settings import LakeSettings


def open_lake(settings: LakeSettings) -> Lake:
    if settings.datalake_backend == "athena":
        return Lake(AthenaStore(settings))
    if settings.datalake_backend == "lambda":
        return Lake(LambdaStore(settings))
    return Lake(LocalStore(settings.lake_file))
