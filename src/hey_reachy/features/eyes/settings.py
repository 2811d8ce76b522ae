"""The settings of seeing."""

from pydantic import Field

from hey_reachy.core.addresses import Address
from hey_reachy.core.settings import Port, Settings, WebAddress


class EyeSettings(Settings):
    reachy_camera: str | None = None
    look_seconds: float = Field(3, gt=0, le=60)
    cosmos_model: str | None = None
    cosmos_port: Port = 8077
    cosmos_url: WebAddress | None = None
    ollama_vision_model: str | None = None
    face_track: bool = True

    @property
    def vision_server(self) -> Address:
        return self.cosmos_url or Address("http", "127.0.0.1", self.cosmos_port)
