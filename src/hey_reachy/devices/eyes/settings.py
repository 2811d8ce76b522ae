"""The settings of seeing, and of clips."""

from pydantic import Field

from hey_reachy.core.addresses import Address
from hey_reachy.core.settings import AwsSettings, Port, Settings, WebAddress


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


class ClipSettings(AwsSettings):
    video_clips: bool = False
    video_fps: int = Field(15, ge=1, le=60)
    video_max_seconds: float = Field(120, gt=0, le=3600)
    video_clip_seconds: float = Field(30, gt=0, le=3600)
    video_limit_mb: float = Field(500, gt=0)
    s3_bucket: str | None = Field(None, pattern=r"^[A-Za-z0-9_.-]{3,255}$")
    presigned_url_expiry: int = Field(3600, ge=1, le=604_800)
