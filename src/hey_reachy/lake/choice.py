"""Opens the back end that DATALAKE_BACKEND names."""

from hey_reachy.core.settings import Settings
from hey_reachy.lake.athena import AthenaStore
from hey_reachy.lake.lambdas import LambdaStore
from hey_reachy.lake.local import LocalStore
from hey_reachy.lake.queries import Lake


def open_lake(settings: Settings) -> Lake:
    if settings.datalake_backend == "athena":
        return Lake(AthenaStore(settings))
    if settings.datalake_backend == "lambda":
        return Lake(LambdaStore(settings))
    return Lake(LocalStore(settings.lake_file))
