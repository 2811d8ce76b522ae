"""Runs every feature's checks. Each tries its part as a wake would, and names the remedy."""

import os
import shutil
import tempfile
from collections.abc import Generator
from dataclasses import dataclass

from rich.filesize import decimal

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.running import Status, Verdict
from hey_reachy.wiring.app import App, the_running_assistant

HELLO_SECONDS = 20.0
LITTLE_DISK_BYTES, NO_DISK_BYTES = 1_000_000_000, 50_000_000


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    detail: str


def examine(app: App) -> Generator[Finding]:
    try:
        if hello := the_running_assistant(app).greet(HELLO_SECONDS):
            stuck = "".join(f"Its {part} is stuck. Restart it." for part in hello.stuck[:1])
            yield Finding("assistant", "fail" if stuck else "ok", stuck or "It is running.")
    except AssistantError as error:
        yield Finding("assistant", "fail", str(error))
    for check in (disk, *(each for feature in app.whole.features for each in feature.checks)):
        try:
            status, detail = check(app)
        except AssistantError as error:
            status, detail = "fail", str(error)
        except Exception as error:  # the other parts still want checking
            status, detail = "fail", f"The check itself failed: {error!r}. Please report this."
        yield Finding(check.__name__, status, app.without_secrets(detail))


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
