"""The settings of the realtime back end. The first three are those of Pollen's app."""

from typing import Annotated, Literal, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import AfterValidator, Field, SecretStr, model_validator

from hey_reachy.core.addresses import Address
from hey_reachy.core.settings import Lowered, Settings

SCHEMES = {"ws": 80, "wss": 443, "http": 80, "https": 443}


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


class RealtimeSettings(Settings):
    hf_realtime_connection_mode: Annotated[Literal["deployed", "local"], Lowered] | None = None
    hf_realtime_ws_url: Annotated[str, AfterValidator(socket_url)] | None = None
    realtime_transcription_language: str = Field("en", max_length=16)
    realtime_voice: str | None = Field(None, max_length=64)
    hf_token: SecretStr | None = None

    @model_validator(mode="after")
    def _has_a_server(self) -> Self:
        if self.hf_realtime_connection_mode == "local" and not self.hf_realtime_ws_url:
            raise ValueError("HF_REALTIME_WS_URL: give the address of your server")
        return self
