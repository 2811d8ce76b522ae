"""The settings of the language models."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    Field,
    SecretStr,
    model_validator,
)
from pydantic_settings import NoDecode

from hey_reachy.core.addresses import Address
from hey_reachy.core.settings import (
    AwsSettings,
    HubSettings,
    Lowered,
    WebAddress,
    address_with,
)

DEFAULT_BEDROCK_MODEL = "amazon.nova-2-lite-v1:0"
# A model is called through the inference profile of the region's part of the world.
BEDROCK_PROFILES = {"us-": "us", "ca-": "us", "eu-": "eu", "ap-northeast-1": "jp"}
BackendName = Annotated[Literal["ollama", "bedrock", "openai"], Lowered]
OllamaAddress = Annotated[Address, NoDecode, address_with(http=11434, https=443)]
SCHEMES = {"ws": 80, "wss": 443, "http": 80, "https": 443}


def _keep_alive(value: object) -> int | str:
    """Ollama takes a number as seconds, and refuses the same number as text."""
    text = str(value).strip()
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    if not re.fullmatch(r"-?(?:\d+(?:\.\d+)?[smh])+", text):
        raise ValueError("should be seconds, a time such as 30m or 2h, or -1 for always")
    return text


class ModelSettings(AwsSettings):
    llm_backend: BackendName = "ollama"
    llm_fallback: BackendName | None = None
    wake_timeout_seconds: float = Field(120, gt=0, le=3600)
    max_model_calls: int = Field(12, ge=1)
    max_tool_calls: int = Field(24, ge=1)
    daily_spend_limit_usd: float = Field(5, ge=0)
    daily_call_limit: int = Field(500, ge=0)
    ollama_host: OllamaAddress = Address("http", "localhost", 11434)
    ollama_model: str | None = Field(
        None, validation_alias=AliasChoices("ollama_model", "nemotron_model")
    )
    ollama_context_tokens: int = Field(8192, ge=2048)
    ollama_keep_alive: Annotated[int | str, BeforeValidator(_keep_alive)] = "1h"
    tool_calling: Annotated[Literal["auto", "native", "constrained"], Lowered] = "auto"
    bedrock_model_id: str | None = None
    openai_base_url: WebAddress | None = None
    openai_model: str | None = None
    openai_api_key: SecretStr | None = None
    price_in_per_m: float | None = Field(None, ge=0)
    price_out_per_m: float | None = Field(None, ge=0)

    @property
    def backends(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.llm_backend, self.llm_fallback)))

    @property
    def bedrock_model(self) -> str:
        near = (
            name for start, name in BEDROCK_PROFILES.items() if self.aws_region.startswith(start)
        )
        return self.bedrock_model_id or f"{next(near, 'global')}.{DEFAULT_BEDROCK_MODEL}"

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if self.llm_fallback == self.llm_backend:
            raise ValueError("LLM_FALLBACK must be another kind of back end than LLM_BACKEND")
        if "openai" in self.backends and not (self.openai_base_url and self.openai_model):
            raise ValueError("LLM_BACKEND=openai needs both OPENAI_BASE_URL and OPENAI_MODEL")
        if self.llm_backend == "bedrock" and self.tool_calling == "constrained":
            raise ValueError("TOOL_CALLING=constrained needs LLM_BACKEND=ollama or openai")
        return self


def socket_url(text: str) -> str:
    """A bare `host:port` is a speech-to-speech server at its usual path."""
    Address.parse(text, SCHEMES)
    url = urlsplit(text if "://" in text else f"ws://{text}")
    return url._replace(
        scheme=url.scheme.replace("http", "ws"),
        path=f"{(url.path.rstrip('/') or '/v1').removesuffix('/realtime')}/realtime",
        query=urlencode([pair for pair in parse_qsl(url.query, True) if pair[0] != "model"]),
        fragment="",
    ).geturl()


class RealtimeSettings(HubSettings):
    """The settings of the realtime back end. The first three are those of Pollen's app."""

    hf_realtime_connection_mode: Annotated[Literal["deployed", "local"], Lowered] | None = None
    hf_realtime_ws_url: Annotated[str, AfterValidator(socket_url)] | None = None
    realtime_transcription_language: str = Field("en", max_length=16)
    realtime_voice: str | None = Field(None, max_length=64)

    @model_validator(mode="after")
    def _has_a_server(self) -> Self:
        if self.hf_realtime_connection_mode == "local" and not self.hf_realtime_ws_url:
            raise ValueError("HF_REALTIME_WS_URL: give the address of your server")
        return self
