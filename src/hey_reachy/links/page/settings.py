"""The settings of the web page."""

from pydantic import Field, SecretStr

from hey_reachy.core.settings import Port, Settings


class PageSettings(Settings):
    ui: bool = False
    ui_host: str = "127.0.0.1"
    ui_port: Port = 7860
    ui_token: SecretStr | None = Field(None, min_length=16)
