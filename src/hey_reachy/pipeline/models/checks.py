"""What `doctor` checks of the language models, and the page's trial of another."""

import threading
import time

import psutil
from rich.filesize import decimal

from hey_reachy.core.errors import UsageError
from hey_reachy.core.installation import command
from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.core.threads import run_until
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Children
from hey_reachy.launcher.memory import LANGUAGE_MODELS, Machine
from hey_reachy.launcher.processes import probe
from hey_reachy.pipeline.models.backends import backend_named
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.pipeline.models.ollama_models import IMPORTED_NAME, OLLAMA_ERRORS, LanguageModels
from hey_reachy.pipeline.models.ollama_server import ensure_ollama
from hey_reachy.pipeline.models.realtime.session import open_socket
from hey_reachy.pipeline.models.settings import ModelSettings, RealtimeSettings
from hey_reachy.pipeline.models.spending import MeteredModel, Spending
from hey_reachy.wiring.app import App, the_children
from hey_reachy.words.sentence_encoder import SentenceEncoder

MODEL_LOAD_SECONDS = 180.0
LITTLE_MEMORY_BYTES = 1_000_000_000  # speech and hearing need about this
SLOW_TOKENS_A_SECOND = 2.0


def _smaller() -> str:
    name = LANGUAGE_MODELS[-1].name
    return f"For the smallest model, set OLLAMA_MODEL={name} in .env, and run {command('setup')}."


def model(app: App) -> Verdict:
    return _backend(app, app.settings(ModelSettings).llm_backend)


def fallback(app: App) -> Verdict:
    name = app.settings(ModelSettings).llm_fallback
    return _backend(app, name) if name else SWITCHED_OFF


def meaning(app: App) -> Verdict:
    if (folder := app.assets.find(ENCODER_NAME)) is None:
        missing = "MiniLM is missing, so requests are told by words alone."
        return "warn", f"{missing} Run {command('setup')}."
    SentenceEncoder(folder).vector("hello")
    return "ok", f"{ENCODER_NAME} reads sentences."


def realtime(app: App) -> Verdict:
    if not (settings := app.settings(RealtimeSettings)).hf_realtime_connection_mode:
        return SWITCHED_OFF
    open_socket(settings).close()
    return "ok", "The realtime server opens a session."


def _backend(app: App, name: str) -> Verdict:
    """Only a real call shows that the address, the rights and the model's name are all good."""
    settings = app.settings(ModelSettings)
    if name == "ollama":
        return _ollama(app.assets, settings, the_children(app))
    backend, began = backend_named(name, settings, ""), time.monotonic()

    spending = Spending(settings)
    if limit := spending.limit_reached(backend):
        return "warn", f"Today's calls have reached {limit}. Raise it in .env, or wait a day."

    async def say_a_word() -> None:
        model = MeteredModel(backend.limited(8, None), backend, spending)
        async for _ in model.stream([{"role": "user", "content": [{"text": "Say only: hi"}]}]):
            pass

    try:
        run_until(say_a_word(), began + MODEL_LOAD_SECONDS, threading.Event(), threading.Event())
    except Exception as error:  # each provider has its own
        return "fail", f"{type(error).__name__}: {str(error).rstrip('.')}. {backend.remedy}"
    return "ok", f"{backend.model_id} answered in {time.monotonic() - began:.1f} s."


def _ollama(assets: Assets, settings: ModelSettings, children: Children) -> Verdict:
    ensure_ollama(assets, settings, children, install=False)
    models = LanguageModels(assets, settings)
    if (name := models.installed()) is None:
        return "fail", f"Ollama does not have {models.wanted}. Run {command('setup')}."
    client = models.client(MODEL_LOAD_SECONDS)
    try:
        can_call = "tools" in (client.show(name).capabilities or ["tools"])
        if settings.tool_calling == "native" and not can_call:
            return "fail", f"{name} cannot call tools by itself. Set TOOL_CALLING=auto."
        options = {"num_ctx": settings.ollama_context_tokens, "num_predict": 16}
        written = client.generate(name, "One, two, three,", raw=True, options=options)
        loaded = next(
            m for m in client.ps().models if str(m.model).lower().startswith(name.lower())
        )
    except (*OLLAMA_ERRORS, StopIteration) as error:
        return "fail", f"Ollama cannot load {name} ({error!r}). {_smaller()}"
    share = (loaded.size_vram or 0) / (loaded.size or 1)
    status, where = placement(name, share, has_gpu=Machine.this_one().has_gpu)
    speed = (written.eval_count or 0) / ((written.eval_duration or 1) / 1e9)
    size, free = loaded.size or 0, psutil.virtual_memory().available
    detail = f"{where} It takes {decimal(size)}, and writes {speed:.0f} tokens a second."
    if settings.ollama_host.is_local and free < LITTLE_MEMORY_BYTES:
        return "warn", f"{detail} Only {decimal(free)} of memory is left. {_smaller()}"
    if name != models.wanted and name == IMPORTED_NAME and assets.settings.model_source == "auto":
        return "warn", f"{detail} It stands in for {models.wanted}. Run {command('setup')}."
    if speed < SLOW_TOKENS_A_SECOND:
        return "warn", f"{detail} A sentence takes many seconds. {_smaller()}"
    return status, detail


def placement(model: str, gpu_share: float, *, has_gpu: bool) -> Verdict:
    if gpu_share >= 0.99:
        return "ok", f"{model} runs on the GPU."
    if gpu_share > 0:
        return "warn", f"Only {gpu_share:.0%} of {model} is on the GPU. {_smaller()}"
    if has_gpu:
        return "warn", (
            f"{model} runs on the CPU, though this machine has a GPU. "
            "Install Ollama from ollama.com, whose build has the GPU libraries."
        )
    return "ok", f"{model} runs on the CPU. No GPU is in use."


def try_settings(app: App, changed: frozenset[str]) -> None:
    if changed & {"HF_REALTIME_CONNECTION_MODE", "HF_REALTIME_WS_URL"}:
        realtime(app)
    if (settings := app.settings(ModelSettings)).llm_backend == "ollama":
        if changed & {"OLLAMA_HOST", "OLLAMA_MODEL"}:
            _try_ollama(app.assets, settings)
    elif any(name.startswith(("LLM_BACKEND", "OPENAI_", "BEDROCK_")) for name in changed):
        status, detail = model(app)
        if status == "fail":
            raise UsageError(detail)


def _try_ollama(assets: Assets, settings: ModelSettings) -> None:
    """One on this machine may be started yet, and set-up fetches the models that it knows."""
    host, name = settings.ollama_host, settings.ollama_model
    is_unknown = all(each.name != name for each in LANGUAGE_MODELS)
    if not probe(host, "/api/version"):
        if not host.is_local:
            raise UsageError(
                f"OLLAMA_HOST: Nothing answers at {host.url}. "
                "On that machine, let Ollama listen on the network."
            )
    elif name and is_unknown and not LanguageModels(assets, settings).first_present([name]):
        raise UsageError(f"OLLAMA_MODEL: Ollama does not have it. Run `ollama pull {name}`.")
