"""The model back ends: Ollama, Bedrock, and any OpenAI-compatible server."""

import copy
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import botocore.config
import botocore.exceptions
import httpx
import ollama
from strands.models import BedrockModel, Model
from strands.types.streaming import StreamEvent

from hey_reachy.core.errors import UsageError
from hey_reachy.pipeline.models.ollama_models import is_among
from hey_reachy.pipeline.models.providers import (
    BROKE_OFF,
    NegotiatingModel,
    Option,
    WholeOllamaModel,
)
from hey_reachy.pipeline.models.settings import DEFAULT_BEDROCK_MODEL, ModelSettings

CONNECT_SECONDS = 5
TEMPERATURE = 0.0  # the same request should get the same tools
THINKING_TOKENS = 1500
OLLAMA_MAX_TOKENS = 600  # enough for a story
# Larger where thinking cannot be switched off, as it counts against the limit.
REMOTE_MAX_TOKENS = 2048
# Ollama and OpenAI stop thinking by `reasoning_effort`, and llama.cpp and vLLM by the template's
# switch. None stands for the call's limit on tokens.
OPENAI_OPTIONS: tuple[tuple[Option, ...], ...] = (
    (("temperature", TEMPERATURE),),
    (("max_tokens", None), ("max_completion_tokens", None)),
    (("reasoning_effort", "none"), ("reasoning_effort", "low")),
    (("chat_template_kwargs", {"enable_thinking": False}),),
)
# Dollars for a million tokens in and out, in the United States.
DEFAULT_BEDROCK_PRICES = (0.33, 2.75)
# Against the daily limit, a price that is not known counts as that of a dear model.
CAUTIOUS_PRICES = (5.0, 25.0)

Prices = tuple[float | None, float | None]


@dataclass(frozen=True)
class Backend:
    """A model provider holds no conversation and makes no call by itself, so it outlives wakes."""

    name: str
    model_id: str
    model: Model
    remedy: str
    limited: Callable[[int, dict[str, Any] | None], Model]
    """The same model with a limit on its tokens, and perhaps a JSON schema for its output."""
    prices: Prices = (0.0, 0.0)
    """Dollars for a million tokens in and out. None where that is not known."""
    is_constrained: bool = False
    """Whether code leads it, in place of its own tool calling."""
    is_loaded: Callable[[], bool] = lambda: True
    """Asks a server that unloads its models."""

    @property
    def is_free(self) -> bool:
        return self.prices == (0, 0)

    def cost_usd(
        self, tokens_in: int, tokens_out: int, unknown: tuple[float, float] = (0, 0)
    ) -> float:
        parts = zip((tokens_in, tokens_out), self.prices, unknown, strict=True)
        total = sum(n * (guess if price is None else price) for n, price, guess in parts)
        return round(total / 1e6, 8)


def backend_named(
    name: str, settings: ModelSettings, ollama_model: str, *, thinks: bool = False
) -> Backend:
    if name == "bedrock":
        return bedrock_backend(settings)
    if name == "openai":
        return openai_backend(settings)
    return ollama_backend(settings, ollama_model, thinks=thinks)


def ollama_backend(settings: ModelSettings, model_id: str, *, thinks: bool = False) -> Backend:
    """Told that a model `thinks`, Ollama keeps its thoughts out of the reply."""
    host = settings.ollama_host
    connection: dict[str, Any] = {
        "timeout": httpx.Timeout(settings.wake_timeout_seconds + 1, connect=CONNECT_SECONDS),
        # Strands makes a client for each call and never closes it. A shared TLS context
        # makes that cheap, and this header frees its socket.
        "verify": ssl.create_default_context(),
        "headers": {"Connection": "close"},
        "trust_env": not host.is_local,
        "auth": host.login,
    }
    model = WholeOllamaModel(
        host.url,
        ollama_client_args=connection,
        model_id=model_id,
        temperature=TEMPERATURE,
        max_tokens=OLLAMA_MAX_TOKENS + THINKING_TOKENS * thinks,
        options={"num_ctx": settings.ollama_context_tokens},
        keep_alive=settings.ollama_keep_alive,
        additional_args={"think": thinks},
    )

    def limited(tokens: int, schema: dict[str, Any] | None) -> Model:
        more = {"think": thinks, "format": schema}
        tokens += THINKING_TOKENS if thinks and tokens > 1 else 0  # one token only loads a prompt
        return _changed(model, max_tokens=tokens, additional_args=more)

    def is_loaded() -> bool:
        with ollama.Client(host.url, **connection | {"timeout": CONNECT_SECONDS}) as client:
            return is_among(model_id, client.ps().models)

    remedy = (
        f"Check that Ollama runs at {host.url} (`ollama serve`, OLLAMA_HOST) "
        f"and has the model (`ollama pull {model_id}`)."
    )
    return Backend("ollama", model_id, model, remedy, limited, is_loaded=is_loaded)


def bedrock_backend(settings: ModelSettings) -> Backend:
    model_id = settings.bedrock_model
    try:
        model = BedrockModel(
            model_id=model_id,
            region_name=settings.aws_region,
            max_tokens=REMOTE_MAX_TOKENS,
            boto_client_config=botocore.config.Config(
                connect_timeout=CONNECT_SECONDS,
                read_timeout=settings.wake_timeout_seconds + 1,
                retries={"total_max_attempts": 2},
            ),
        )
    except botocore.exceptions.BotoCoreError as error:
        raise UsageError(f"LLM_BACKEND=bedrock: {error}. Check your AWS settings.") from error
    remedy = "Check your AWS credentials, AWS_REGION, BEDROCK_MODEL_ID and access to that model."
    usual = DEFAULT_BEDROCK_PRICES if model_id.endswith(DEFAULT_BEDROCK_MODEL) else (None, None)
    prices = _prices(settings, usual)
    choices = [[("temperature", TEMPERATURE)]]
    willing = NegotiatingModel(lambda options: _changed(model, **options), choices, refused=[])
    # Settings refuses constrained calling here, and a model that costs money is not primed.
    return Backend("bedrock", model_id, willing, remedy, lambda *_: willing, prices)


def openai_backend(settings: ModelSettings) -> Backend:
    # This client takes a second to import, which the other back ends need not pay.
    from strands.models.openai import OpenAIModel

    class WholeReplyOpenAIModel(OpenAIModel):
        def format_chunk(self, event: dict[str, Any], **kwargs: Any) -> StreamEvent:
            # Strands fills in "end_turn" where the server gave no finish reason.
            if event["chunk_type"] == "message_stop" and event["data"] == "end_turn":
                raise ConnectionError(BROKE_OFF)
            return super().format_chunk(event, **kwargs)

    assert settings.openai_base_url and settings.openai_model  # checked in ModelSettings
    url, key = settings.openai_base_url.url, settings.openai_api_key
    model = WholeReplyOpenAIModel(
        client_args={
            "base_url": url,
            # The client insists on a key, and local servers ignore it.
            "api_key": key.get_secret_value() if key else "none",
            "timeout": settings.wake_timeout_seconds + 1,
            "max_retries": 0,
        },
        model_id=settings.openai_model,
    )
    remedy = f"Check the server at {url} (OPENAI_BASE_URL), OPENAI_MODEL and OPENAI_API_KEY."
    refused: list[Option] = []

    def limited(tokens: int, schema: dict[str, Any] | None) -> Model:
        def build(options: dict[str, Any]) -> Model:
            # Where thinking may not be off, it counts against the limit. Priming needs no answer.
            may_think = options.get("reasoning_effort") != "none" and tokens > 1
            most = REMOTE_MAX_TOKENS if may_think else tokens
            body = {name: most if value is None else value for name, value in options.items()}
            if schema:
                form = {"name": "choice", "schema": schema}
                body["response_format"] = {"type": "json_schema", "json_schema": form}
            return _changed(model, params={"extra_body": body})

        return NegotiatingModel(build, OPENAI_OPTIONS, refused)

    whole = limited(REMOTE_MAX_TOKENS, None)
    prices = _openai_prices(settings, is_own=settings.openai_base_url.is_local and not key)
    return Backend("openai", settings.openai_model, whole, remedy, limited, prices)


def _openai_prices(settings: ModelSettings, *, is_own: bool) -> Prices:
    """Only a server on this machine that needs no key is taken to be free."""
    if "bedrock" in settings.backends:  # the settings' prices are then Bedrock's
        return (0.0, 0.0) if is_own else (None, None)
    has_own_limit = "daily_spend_limit_usd" in settings.model_fields_set
    return _prices(settings, (0.0, 0.0) if is_own and not has_own_limit else (None, None))


def _changed(model: Model, **config: Any) -> Model:
    changed: Any = copy.copy(model)
    changed.config = {**changed.config, **config}
    return cast(Model, changed)


def _prices(settings: ModelSettings, usual: Prices) -> Prices:
    return (
        usual[0] if settings.price_in_per_m is None else settings.price_in_per_m,
        usual[1] if settings.price_out_per_m is None else settings.price_out_per_m,
    )
