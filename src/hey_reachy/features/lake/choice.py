"""Opens the back end that DATALAKE_BACKEND names."""

from hey_reachy.features.home.home import Home
from hey_reachy.features.lake.athena import AthenaStore
from hey_reachy.features.lake.home_history import WithHomeHistory
from hey_reachy.features.lake.lambdas import LambdaStore
from hey_reachy.features.lake.local import LocalStore
from hey_reachy.features.lake.queries import Lake
from hey_reachy.features.lake.settings import LakeSettings
from hey_reachy.features.lake.store import Store


def open_lake(settings: LakeSettings, home: Home | None = None) -> Lake:
    store = _store(settings)
    return (
        Lake(WithHomeHistory(store, home), Lake(store)) if home and home.is_set_up else Lake(store)
    )


def _store(settings: LakeSettings) -> Store:
    if settings.datalake_backend == "athena":
        return AthenaStore(settings)
    if settings.datalake_backend == "lambda":
        return LambdaStore(settings)
    return LocalStore(settings.lake_file)
