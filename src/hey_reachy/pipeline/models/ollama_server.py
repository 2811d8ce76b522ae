"""Finds Ollama, or installs and starts it."""

import logging
import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import httpx

from hey_reachy.core.errors import ModelUnavailable
from hey_reachy.core.installation import command
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import START_SECONDS, Child, Children
from hey_reachy.launcher.processes import is_bound, probe, run_installer, wait_until
from hey_reachy.pipeline.models.settings import ModelSettings

log = logging.getLogger(__name__)

NAME = "Ollama server"
INSTALLER_URL = "https://ollama.com/install.sh"
BIND_SECONDS = 10.0
SYSTEMD_MARK = Path("/run/systemd/system")
SERVICE_SETTINGS = Path("/etc/systemd/system/ollama.service.d/hey-reachy.conf")


def ollama_program(assets: Assets) -> str | None:
    ours = assets.downloads / "ollama" / "bin"
    return shutil.which("ollama") or shutil.which("ollama", path=ours)


def ensure_ollama(
    assets: Assets, settings: ModelSettings, children: Children, *, install: bool
) -> None:
    host = settings.ollama_host

    def answers() -> object:
        return probe(host, "/api/version")

    if host.is_local and (left := children.orphan(NAME, answers)):
        children.start(left).wait_until_ready()
    if answers():
        return
    if host.is_local and install and not ollama_program(assets):
        _install(assets, host.port)
    if host.is_local and not is_bound(host.port):
        if (program := ollama_program(assets)) is None:
            raise ModelUnavailable(f"Ollama is not installed. Run {command('setup')}.")
        log.info("Model: starting Ollama at %s.", host.url)
        server = Child(NAME, [program, "serve"], answers, {"OLLAMA_HOST": host.url})
        children.start(server).wait_until_ready()
    elif not (host.is_local and wait_until(answers, START_SECONDS)):
        raise ModelUnavailable(
            f"Ollama does not answer at {host.url}. Start it, or check OLLAMA_HOST."
        )


def _install(assets: Assets, port: int) -> None:
    if assets.consent.is_on_the_page:  # its installer asks for a password
        raise ModelUnavailable(
            "Ollama is not installed. Install it from https://ollama.com/download, "
            "or choose another model on the page."
        )
    assets.require_hub("Ollama")
    if script := _official_installer(assets):
        _run_official_installer(assets, script, port)
    elif conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        log.info("Installing Ollama's CPU build from conda-forge.")
        prefix = str(assets.downloads / "ollama")
        channel = ("--override-channels", "-c", "conda-forge")
        run_installer("Ollama", [conda, "create", "-yq", "-p", prefix, *channel, "ollama=*=cpu*"])
    else:
        raise ModelUnavailable(
            "Ollama is not installed, and neither its installer nor micromamba can be used. "
            "Install it from https://ollama.com/download."
        )


def _official_installer(assets: Assets) -> str | None:
    """Ollama's own script comes first: only it brings the GPU libraries, JetPack's included."""
    if assets.settings.model_source != "auto" or sys.platform not in ("linux", "darwin"):
        return None
    try:
        return httpx.get(INSTALLER_URL, timeout=10, follow_redirects=True).raise_for_status().text
    except httpx.HTTPError as error:
        log.warning("Ollama's installer is out of reach (%r).", error)
        return None


def _run_official_installer(assets: Assets, script: str, port: int) -> None:
    if os.geteuid() != 0 and not sys.stdin.isatty():
        raise ModelUnavailable(
            f"Ollama needs root to install. Run {command('setup')} in a terminal."
        )
    assets.consent.require_download(
        "and install Ollama, with its own script, which uses sudo",
        2_000_000_000,
        Path("/usr/local"),
        disk=5_000_000_000,
    )
    with tempfile.NamedTemporaryFile("w", suffix=".sh") as file:
        file.write(script)
        file.flush()
        _keep_service_local()
        # On macOS it would open its app, which our settings cannot reach. We start the server.
        run_installer("Ollama", ["sh", file.name], {"OLLAMA_NO_START": "1"})
    if sys.platform == "linux":  # it has just started its service, which must get the port
        wait_until(partial(is_bound, port), BIND_SECONDS)


def _keep_service_local() -> None:
    """A service does not inherit our environment. The installer has systemd read this file."""
    if not SYSTEMD_MARK.exists() or os.environ.get("OLLAMA_NO_CLOUD") != "1":
        return
    with tempfile.NamedTemporaryFile("w") as file:
        file.write('[Service]\nEnvironment="OLLAMA_NO_CLOUD=1"\n')
        file.flush()
        copy = ["install", "-D", "-m", "644", file.name, str(SERVICE_SETTINGS)]
        run_installer("Ollama's settings", copy if os.geteuid() == 0 else ["sudo", *copy])
