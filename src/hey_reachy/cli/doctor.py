"""Runs every feature's checks. Each tries its part as a wake would, and names the remedy."""

import os
import shutil
import tempfile
from collections.abc import Iterator

from rich.filesize import decimal

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.running import Verdict
from hey_reachy.wiring.app import App, the_running_assistant

HELLO_SECONDS = 20.0
LITTLE_DISK_BYTES, NO_DISK_BYTES = 1_000_000_000, 50_000_000


def examine(app: App) -> Iterator[dict[str, str]]:
    of_features = (each for feature in app.whole.features for each in feature.checks)
    for check in (assistant, disk, *of_features):
        try:
            verdict = check(app)
        except AssistantError as error:
            verdict = "fail", str(error)
        except Exception as error:  # the other parts still want checking
            verdict = "fail", f"The check itself failed: {error!r}. Please report this."
        if verdict:
            status, detail = verdict
            yield {"check": check.__name__, "status": status, "detail": app.without_secrets(detail)}


def assistant(app: App) -> Verdict | None:
    """It comes first, as one that runs is then asked to try the devices that it holds."""
    if not (hello := the_running_assistant(app).greet(HELLO_SECONDS)):
        return None
    if hello.stuck:
        return "fail", f"Its {hello.stuck[0]} is stuck. Restart it."
    return "ok", "It is running."


def disk(app: App) -> Verdict:
    folder = app.data_folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(bytes(4096))
            os.fsync(trial.fileno())
    except OSError as error:
        advice = "Mend it, or set REACHY_DATA_DIR."
        return "fail", f"Cannot write to {folder}: {error.strerror}. {advice}"
    free = shutil.disk_usage(folder).free
    if free < LITTLE_DISK_BYTES:
        advice = f"Only {decimal(free)} is free in {folder}. Make room."
        return ("fail" if free < NO_DISK_BYTES else "warn"), advice
    return "ok", f"{decimal(free)} is free in {folder}."
