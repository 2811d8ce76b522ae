"""Runs every feature's checks. Each tries its part as a wake would, and names the remedy."""

import os
import shutil
import tempfile
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

from rich.filesize import decimal

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.parts import Parts
from hey_reachy.core.redaction import without_secrets
from hey_reachy.core.running import Running, Status, Verdict
from hey_reachy.core.settings import AllSettings, Settings
from hey_reachy.features.folders import modules_named
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Children

HELLO_SECONDS = 20.0
LITTLE_DISK_BYTES, NO_DISK_BYTES = 1_000_000_000, 50_000_000


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    detail: str


def examine(settings: AllSettings, assets: Assets) -> Generator[Finding]:
    running = Running(settings[Settings])
    try:
        if hello := running.greet(HELLO_SECONDS):
            stuck = "".join(f"Its {part} is stuck. Restart it." for part in hello.stuck[:1])
            yield Finding("assistant", "fail" if stuck else "ok", stuck or "It is running.")
    except AssistantError as error:
        yield Finding("assistant", "fail", str(error))
    with closing(Children(settings[Settings])) as children:
        parts = Parts(settings, assets, children, running)
        for check in (disk, *(each for file in modules_named("checks") for each in file.CHECKS)):
            try:
                status, detail = parts.call(check)
            except AssistantError as error:
                status, detail = "fail", str(error)
            except Exception as error:  # the other parts still want checking
                status, detail = "fail", f"The check itself failed: {error!r}. Please report this."
            yield Finding(check.__name__, status, without_secrets(detail))


def disk(settings: Settings) -> Verdict:
    folder = settings.reachy_data_dir
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(bytes(4096))
            os.fsync(trial.fileno())
    except OSError as error:
        return (
            "fail",
            f"Cannot write to {folder}: {error.strerror}. Mend it, or set REACHY_DATA_DIR.",
        )
    free = shutil.disk_usage(folder).free
    if free < LITTLE_DISK_BYTES:
        advice = f"Only {decimal(free)} is free in {folder}. Make room."
        return ("fail" if free < NO_DISK_BYTES else "warn"), advice
    return "ok", f"{decimal(free)} is free in {folder}."
