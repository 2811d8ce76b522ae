"""The settings of the satellite."""

import base64
import re
from ipaddress import IPv4Address

from pydantic import SecretStr, field_validator

from hey_reachy.core.settings import Port, Settings


class SatelliteSettings(Settings):
    satellite_key: SecretStr | None = None
    satellite_host: IPv4Address = IPv4Address("0.0.0.0")
    satellite_port: Port = 6053

    @field_validator("satellite_key")
    @classmethod
    def _is_32_bytes(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value() if key else ""
        # ESPHome's key of only zeros means "anyone may connect".
        if key and not (re.fullmatch(r"[A-Za-z0-9+/]{43}=", text) and any(base64.b64decode(text))):
            raise ValueError("should be 32 random bytes in base64. Run `openssl rand -base64 32`")
        return key
