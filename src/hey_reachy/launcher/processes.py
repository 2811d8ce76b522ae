"""Runs an installer, and knocks at a service."""

import operator
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence

import httpx
import tenacity

from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import Unavailable

INSTALL_SECONDS = 3600.0
PROBE_SECONDS = 2.0


def run_installer(what: str, command: Sequence[str], env: Mapping[str, str] = {}) -> None:
    """Run a command to its end. Only a terminal gets its progress, which would flood a log."""
    try:
        finished = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr if sys.stderr.isatty() else subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, **env},
            errors="replace",
            timeout=INSTALL_SECONDS,
            umask=0o022,  # ours would hide a system service's files from its own user
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise Unavailable(f"Could not install {what}: {error}") from error
    if finished.returncode:
        last_words = (finished.stdout or "see above.").strip()[-1000:]
        raise Unavailable(f"Could not install {what}: {last_words}")


def is_bound(port: int) -> bool:
    """Whether something on this machine has the port, though it may not answer yet."""
    with socket.socket() as knock:
        knock.settimeout(1)
        return knock.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    trying = tenacity.Retrying(
        retry=tenacity.retry_if_result(operator.not_),
        wait=tenacity.wait_fixed(0.1),
        stop=tenacity.stop_after_delay(seconds),
        retry_error_callback=lambda _: False,
    )
    return bool(trying(condition))


def probe(address: Address, route: str) -> httpx.Response | None:
    """A service's answer, whatever its status, or None if nothing answers."""
    try:
        return httpx.get(
            address.url + route,
            timeout=PROBE_SECONDS,
            trust_env=not address.is_local,
            # Loading the trust store takes longer than the probe.
            verify=address.scheme == "https",
        )
    except httpx.HTTPError:
        return None
