"""The systemd unit."""

from collections.abc import Mapping, Sequence
from pathlib import Path

WATCHDOG_SECONDS = 60


def unit_text(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], user: str | None
) -> str:
    """With no `user`, it is a unit for the user's own systemd."""
    arguments = " ".join(_quoted(each).replace("$", "$$") for each in command)
    service = [
        *([f"User={user}"] if user else []),
        f"WorkingDirectory={str(folder).replace('%', '%%')}",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()),
        f"ExecStart={arguments}",
    ]
    return f"""\
[Unit]
Description=Hey Reachy, a voice assistant for the Reachy Mini robot
After=sound.target network-online.target ollama.service
Wants=network-online.target
StartLimitIntervalSec=0

[Service]
Type=notify
{chr(10).join(service)}
TimeoutStartSec=3600
WatchdogSec={WATCHDOG_SECONDS}
Restart=always
RestartSec=5
# Status 2 is a wrong setting, which no restart mends.
RestartPreventExitStatus=2
# Only the assistant gets SIGTERM, as it needs the daemon to put the robot to sleep.
KillMode=mixed
TimeoutStopSec=60
LimitRTPRIO=1
LimitCORE=0

[Install]
WantedBy={"multi-user" if user else "default"}.target
"""


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped.replace("%", "%%")}"'
