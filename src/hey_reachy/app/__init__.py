"""Starts the features in their order, and closes them in reverse."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from hey_reachy.core.events import Subscriber
from hey_reachy.core.heap import return_free_memory
from hey_reachy.core.lasting import Lasting
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.parts import Parts
from hey_reachy.core.settings import AllSettings
from hey_reachy.features import FEATURES
from hey_reachy.features.folders import classes_in
from hey_reachy.launcher.assets import Assets
from hey_reachy.skills.toolbox import Toolbox


@contextmanager
def assistant(
    settings: AllSettings, assets: Assets, mode: Mode, outputs: Sequence[Subscriber] = ()
) -> Iterator[Parts]:
    """It takes requests once `announce_ready` has been called on its Lifetime."""
    with closing(Lasting()) as lasting, features(settings, assets, mode, outputs, lasting) as parts:
        yield parts


@contextmanager
def features(
    settings: AllSettings,
    assets: Assets,
    mode: Mode,
    outputs: Sequence[Subscriber],
    lasting: Lasting,
) -> Iterator[Parts]:
    with Lifetime() as life:
        for output in outputs:
            life.subscribe(output)
        parts = Parts(settings, assets, mode, life, lasting, toolbox := Toolbox())
        for name in FEATURES:
            for feature in classes_in("feature", [name]):
                parts.start(feature)
            for skills in classes_in("skills", [name]):
                toolbox.add(name, parts.call(skills))
        life.finish_starting()
        settle_memory()
        yield parts


def settle_memory() -> None:
    """What exists now lives until a restart, so each wake's collection need not walk it."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    return_free_memory()
