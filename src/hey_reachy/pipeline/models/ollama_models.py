"""Chooses Ollama's model, and pulls it or imports one from Hugging Face."""

import logging
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import httpx
import ollama
import tenacity
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from hey_reachy.core.errors import ModelUnavailable, Unavailable
from hey_reachy.core.installation import command
from hey_reachy.launcher import hub, memory
from hey_reachy.launcher.assets import Assets, require_room
from hey_reachy.launcher.processes import run_installer
from hey_reachy.pipeline.models.ollama_server import ollama_program
from hey_reachy.pipeline.models.settings import ModelSettings

log = logging.getLogger(__name__)

IMPORT_REPO = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
IMPORTED_NAME = "reachy-smollm2:1.7b"
LIST_SECONDS = 5.0
PULL_TRIES = 3
PULL_SILENCE_SECONDS = 1800.0  # Ollama says nothing while it checks 24 GB on a memory card
# In the words of Go's network library, or of a proxy that blocks the registry.
_NO_NETWORK = re.compile(
    r"dial tcp|no such host|i/o timeout|proxyconnect|tls: |TLS handshake|Forbidden"
)
SERVICE_STORE = Path("/usr/share/ollama")
OLLAMA_ERRORS = (ollama.ResponseError, httpx.HTTPError, ConnectionError, ValueError)
FEWEST_PARAMETERS_FOR_NATIVE = 3e9
KNOWN = {model.name: model for model in memory.LANGUAGE_MODELS}


class RegistryUnreachable(ModelUnavailable):
    pass


def is_among(name: str, listed: Sequence[Any]) -> bool:
    """`listed` are Ollama's entries. It ignores case, and adds a tag where there is none."""
    spellings = name.lower(), f"{name.lower()}:latest"
    return any(str(each.model).lower() in spellings for each in listed)


@dataclass
class LanguageModels:
    assets: Assets
    settings: ModelSettings

    @cached_property
    def _suited(self) -> list[str]:
        return [model.name for model in memory.Machine.this_one().language_models()]

    @property
    def wanted(self) -> str:
        return self.settings.ollama_model or self._suited[0]

    def client(self, timeout: float) -> ollama.Client:
        host = self.settings.ollama_host
        return ollama.Client(
            host.url, timeout=timeout, trust_env=not host.is_local, auth=host.login
        )

    def first_present(self, names: Sequence[str]) -> str | None:
        try:
            present = self.client(LIST_SECONDS).list().models
        except OLLAMA_ERRORS as error:
            raise ModelUnavailable(
                f"Ollama did not list its models ({error!r}). Check OLLAMA_HOST."
            ) from error
        return next((n for n in names if is_among(n, present)), None)

    def installed(self) -> str | None:
        """The named model, or else the best that Ollama has for this machine."""
        if name := self.settings.ollama_model:
            return self.first_present([name])
        if not self.settings.ollama_host.is_local:  # our machine says nothing about its
            return self.first_present([*KNOWN, IMPORTED_NAME])
        return self.first_present([*self._suited, IMPORTED_NAME, *reversed(KNOWN)])

    def described(self, model: str) -> ollama.ShowResponse | None:
        try:
            return self.client(LIST_SECONDS).show(model)
        except OLLAMA_ERRORS as error:
            log.debug("Going by the model's name, as Ollama did not describe it: %r", error)
            return None

    def fetch(self, *, again: bool) -> str:
        """With `again`, a stand-in is not enough. A start does not go to the registry for that."""
        named, present = self.settings.ollama_model, self.installed()
        may_pull = self.assets.settings.model_source == "auto" and self.wanted in KNOWN
        is_remote = not self.settings.ollama_host.is_local
        is_enough = named or present in self._suited or (is_remote and present in KNOWN)
        if present and (is_enough or not may_pull):
            return present
        if present and not again:
            log.warning(
                f"%s stands in for %s. To fetch that, run {command('setup')}.", present, self.wanted
            )
            return present
        self.assets.require_hub(f"The model {self.wanted}")
        if may_pull:
            try:
                return self.pull(KNOWN[self.wanted])
            except RegistryUnreachable as error:
                if named:
                    raise
                log.warning(
                    f"%s Another model stands in until {command('setup')} gets through.", error
                )
        elif named not in (None, IMPORTED_NAME):
            raise ModelUnavailable(
                f"Ollama does not have the model {named}. Run `ollama pull {named}`, "
                "or leave OLLAMA_MODEL and NEMOTRON_MODEL unset for a choice that fits."
            )
        return present or self._import()

    def pull(self, model: memory.ModelSize) -> str:
        """Ollama keeps what has arrived, so another try carries on."""
        self.assets.consent.require_download(f"the model {model.name}", model.download, _store())
        try:
            self._pull(model)
        except OLLAMA_ERRORS as error:
            cause = f"Ollama could not pull {model.name} ({error})."
            if isinstance(error, ollama.ResponseError) and _NO_NETWORK.search(cause):
                raise RegistryUnreachable(cause) from error
            raise ModelUnavailable(f"{cause} Run {command('setup')} to carry on.") from error
        return model.name

    @tenacity.retry(
        retry=tenacity.retry_if_exception_type(OLLAMA_ERRORS),
        stop=tenacity.stop_after_attempt(PULL_TRIES),
        reraise=True,
    )
    def _pull(self, model: memory.ModelSize) -> None:
        columns = (*Progress.get_default_columns(), DownloadColumn())
        with Progress(*columns, console=Console(stderr=True)) as progress:
            bar = progress.add_task(model.name, total=model.download)
            layers: dict[str, int] = {}
            for step in self.client(PULL_SILENCE_SECONDS).pull(model.name, stream=True):
                layer, completed = step.digest or "", step.completed or 0
                self.assets.consent.arrived(completed - layers.get(layer, 0))
                layers[layer] = completed
                progress.update(bar, completed=sum(layers.values()))

    def _import(self) -> str:
        program = ollama_program(self.assets)
        if program is None:
            raise ModelUnavailable(
                f"Run `ollama pull {self.wanted}` on the machine that has Ollama."
            )
        source = hub.list_files(IMPORT_REPO, hub.MODEL_SUFFIXES)
        size = sum(file.size for file in source)
        folder = self.assets.downloads / "import"
        # Ollama copies the weights, converts the copy, and then quantises that.
        self.assets.consent.require_download(f"the model {IMPORT_REPO}", size, folder, 4 * size)
        require_room(f"The model {IMPORT_REPO}", 3 * size, _store())
        if not folder.exists():
            hub.download_folder(IMPORT_REPO, source, folder, self.assets.consent.arrived)
        modelfile = folder / "Modelfile"
        modelfile.write_text(files(__package__).joinpath("smollm2.Modelfile").read_text())
        log.info("Converting the model for Ollama. This takes a few minutes.")
        try:
            run_installer(
                IMPORTED_NAME,
                [program, "create", IMPORTED_NAME, "--quantize", "q4_K_M", "-f", str(modelfile)],
                {"OLLAMA_HOST": self.settings.ollama_host.url},
            )
        except Unavailable as error:
            raise ModelUnavailable(f"{error} Run {command('setup')} to try again.") from error
        shutil.rmtree(folder)
        return IMPORTED_NAME


def _store() -> Path:
    """The service that Ollama's installer sets up has a home of its own."""
    usual = SERVICE_STORE if SERVICE_STORE.exists() else Path.home() / ".ollama"
    return Path(os.environ.get("OLLAMA_MODELS") or usual)


def needs_constraining(
    settings: ModelSettings, backend: str, model: str, shown: ollama.ShowResponse | None
) -> bool:
    if settings.tool_calling != "auto" or backend == "bedrock":
        return settings.tool_calling == "constrained" and backend != "bedrock"
    if shown and shown.capabilities and "tools" not in shown.capabilities:
        return True
    stated = shown.details.parameter_size if shown and shown.details else None
    return 0 < (size_in(stated or "") or size_in(model)) < FEWEST_PARAMETERS_FOR_NATIVE


def always_thinks(shown: ollama.ShowResponse | None) -> bool:
    """Its template opens each answer with a thought, as that of plain qwen3:4b does."""
    return bool(shown and re.search(r"assistant\s*<think>\s*\{\{-? *end", shown.template or ""))


def size_in(name: str) -> float:
    """0 where the name does not say. The "a3b" in "30b-a3b" is not the model's size."""
    found = re.search(r"(?i)(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z\d])", name)
    return float(found[1]) * (1e9 if found[2] in "bB" else 1e6) if found else 0
