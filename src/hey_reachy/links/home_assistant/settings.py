"""The settings for Home Assistant."""

from typing import Annotated, Self

from pydantic import BeforeValidator, SecretStr, model_validator
from pydantic_settings import NoDecode

from hey_reachy.core.addresses import Address
from hey_reachy.core.settings import Settings

USUAL_PORT = 8123


def _address(value: object) -> object:
    """A bare host name has Home Assistant's own port."""
    if not isinstance(value, str):
        return value
    return Address.parse(value, {"http": 80 if "://" in value else USUAL_PORT, "https": 443})


class HomeSettings(Settings):
    ha_url: Annotated[Address, NoDecode, BeforeValidator(_address)] | None = None
    ha_token: SecretStr | None = None
    ha_area: str = ""

    @model_validator(mode="after")
    def _has_a_token(self) -> Self:
        if self.ha_url and not self.ha_token:  # a token alone may be meant for mcp.json
            raise ValueError("HA_URL needs HA_TOKEN, a long-lived access token")
        return self
