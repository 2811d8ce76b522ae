"""The settings of clips."""

from pydantic import Field

from hey_reachy.core.settings import AwsSettings


class ClipSettings(AwsSettings):
    video_clips: bool = False
    video_fps: int = Field(15, ge=1, le=60)
    video_max_seconds: float = Field(120, gt=0, le=3600)
    video_clip_seconds: float = Field(30, gt=0, le=3600)
    video_limit_mb: float = Field(500, gt=0)
    s3_bucket: str | None = Field(None, pattern=r"^[A-Za-z0-9_.-]{3,255}$")
    presigned_url_expiry: int = Field(3600, ge=1, le=604_800)
