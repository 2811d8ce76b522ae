"""Films wakes and arrivals. Each clip is written by a thread of its own."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any

import boto3
import botocore.config
from botocore.exceptions import BotoCoreError, ClientError

from hey_reachy.core.errors import VisionUnavailable, carrying_on
from hey_reachy.core.events import Event, Outcome, PresenceChanged, WakeFinished, WakeStarted
from hey_reachy.core.threads import Mailbox, unattended
from hey_reachy.devices.eyes.camera import Camera, Frame
from hey_reachy.devices.eyes.settings import ClipSettings

log = logging.getLogger(__name__)

MOST_WAITING = 20
CLOSE_SECONDS = 10.0
ABANDONED_SECONDS = 3600  # a newer one may be another process's
LONGEST_SIDE_PIXELS = 640
TAIL_SECONDS = 1.0  # after a wake, so that even a quick one has a picture
MOST_AT_ONCE = 3
MOST_NOTED = 1000
FINISH_SECONDS = 5.0


class ClipStore:
    def __init__(self, settings: ClipSettings) -> None:
        self._settings = settings
        self._folder = settings.reachy_data_dir / "clips"
        self._trimming = threading.Lock()
        self._s3: Any = s3_client(settings) if settings.s3_bucket else None
        self.uploads = self._s3 is not None
        overflow = f"Clips: uploads are behind, so some stay in {self._folder}."
        self._outbox = Mailbox(self._upload, MOST_WAITING, overflow)

    def url_of(self, name: str) -> str | None:
        """Signing needs no network, so the address is known before the upload."""
        if not self._s3:
            return None
        try:
            expiry = self._settings.presigned_url_expiry
            return str(self._s3.generate_presigned_url("get_object", self._object(name), expiry))
        except (BotoCoreError, ClientError) as error:
            log.warning("Clips: cannot sign an address: %s. Check S3_BUCKET.", error)
            return None

    @contextmanager
    def adding(self, name: str) -> Iterator[Path]:
        """Give a file to write. It is kept only if the block succeeds."""
        self._folder.mkdir(parents=True, exist_ok=True)
        partial = (self._folder / name).with_suffix(".part")
        try:
            yield partial
            clip = partial.replace(self._folder / name)
        finally:
            partial.unlink(missing_ok=True)
        self._trim(clip)
        if self._s3:
            self._outbox.post(clip)

    def close(self) -> None:
        self._outbox.close(CLOSE_SECONDS)

    def _object(self, name: str) -> dict[str, str | None]:
        return {"Bucket": self._settings.s3_bucket, "Key": f"{self._settings.robot_name}/{name}"}

    def _trim(self, newest: Path) -> None:
        room = self._settings.video_limit_mb * 1e6
        with self._trimming:
            for unfinished in self._folder.glob("*.part"):
                if time.time() - unfinished.stat().st_mtime > ABANDONED_SECONDS:
                    unfinished.unlink()
            for clip in [newest, *sorted(set(self._folder.glob("*.mp4")) - {newest}, reverse=True)]:
                if (room := room - clip.stat().st_size) < 0:
                    clip.unlink()

    def _upload(self, clip: Path) -> None:
        try:
            with clip.open("rb") as body:
                self._s3.put_object(Body=body, ContentType="video/mp4", **self._object(clip.name))
            with self._trimming:
                clip.unlink(missing_ok=True)
        except (BotoCoreError, ClientError, OSError) as error:
            log.warning("Clips: %s was not uploaded: %s. Check S3_BUCKET.", clip, error)


def s3_client(settings: ClipSettings) -> Any:
    has_own_server = any(map(os.environ.get, ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")))
    limits = botocore.config.Config(
        signature_version="s3v4",
        # Else a link names S3's global host, which serves other regions only by redirect.
        s3={"addressing_style": "auto" if has_own_server else "virtual"},
        connect_timeout=5,
        read_timeout=60,
        retries={"total_max_attempts": 2},
    )
    try:
        session = boto3.Session(region_name=settings.aws_region)
        if session.get_credentials():
            return session.client("s3", config=limits)
        problem = "there are no AWS credentials"
    except (BotoCoreError, ValueError) as error:
        problem = str(error)
    log.warning("Clips stay on this machine, as S3_BUCKET cannot be used: %s.", problem)
    return None


@dataclass(eq=False)
class _Clip:
    name: str
    ends_at: float


class Clips:
    """An event subscriber that never waits."""

    def __init__(self, settings: ClipSettings, camera: Camera, store: ClipStore) -> None:
        self._settings = settings
        self._camera = camera
        self._store = store
        self._filming: dict[_Clip, Future[None]] = {}
        self._of_wake: _Clip | None = None
        self._noted = threading.Condition()
        self._names: dict[float, str] = {}  # by their events' times

    def __call__(self, event: Event) -> None:
        clip = None
        if isinstance(event, WakeStarted) and event.source != "presence":
            self._of_wake = self._start("wake", self._settings.video_max_seconds)
        elif isinstance(event, WakeFinished) and event.outcome != Outcome.DROPPED:
            clip, self._of_wake = self._of_wake, None
            if clip:
                clip.ends_at = min(clip.ends_at, time.monotonic() + TAIL_SECONDS)
        elif isinstance(event, PresenceChanged) and event.count:
            clip = self._start(event.kind, self._settings.video_clip_seconds)
        if self._may_have_an_address(event):
            with self._noted:
                self._names[event.ts] = clip.name if clip and not self._camera.has_failed else ""
                if len(self._names) > MOST_NOTED:
                    del self._names[next(iter(self._names))]
                self._noted.notify_all()

    def url_for(self, event: Event) -> str | None:
        """For another subscriber: the address that this event's clip has once it is uploaded."""
        if not self._may_have_an_address(event):
            return None
        with self._noted:
            self._noted.wait_for(lambda: event.ts in self._names, TAIL_SECONDS)
            name = self._names.get(event.ts)
        return self._store.url_of(name) if name else None

    def close(self) -> None:
        for clip in list(self._filming):
            clip.ends_at = 0
        wait(list(self._filming.values()), FINISH_SECONDS)
        self._store.close()

    def _may_have_an_address(self, event: Event) -> bool:
        has_run = isinstance(event, WakeFinished) and event.outcome != Outcome.DROPPED
        return self._store.uploads and (has_run or isinstance(event, PresenceChanged))

    def _start(self, kind: str, seconds: float) -> _Clip | None:
        self._filming = {clip: work for clip, work in self._filming.items() if not work.done()}
        if len(self._filming) >= MOST_AT_ONCE:
            log.debug("A clip was left out, as %d are being filmed.", MOST_AT_ONCE)
            return None
        clip = _Clip(f"{datetime.now():%Y%m%d-%H%M%S-%f}-{kind}.mp4", time.monotonic() + seconds)
        self._filming[clip] = unattended(self._keep, clip)
        return clip

    def _keep(self, clip: _Clip) -> None:
        import av

        try:
            with self._store.adding(clip.name) as file:
                self._film(clip, self._camera.fresh_frame(), file)
        except (VisionUnavailable, OSError, av.FFmpegError) as error:
            log.warning("No clip was kept. %s", error)

    def _film(self, clip: _Clip, first: Frame, file: Path) -> None:
        import av

        frame, fps = first, self._settings.video_fps
        height, width = first.fitted(LONGEST_SIDE_PIXELS).shape[:2]
        with av.open(str(file), "w", "mp4", options={"movflags": "faststart"}) as video:
            options = {"preset": "ultrafast", "crf": "28", "threads": "1"}
            stream: Any = video.add_stream("libx264", fps, options)
            stream.width, stream.height = width // 2 * 2, height // 2 * 2  # as H.264 needs
            with carrying_on("A clip was cut short."):
                while True:
                    picture = av.VideoFrame.from_ndarray(frame.fitted(LONGEST_SIDE_PIXELS), "bgr24")
                    picture.pts = number = int((frame.taken_at - first.taken_at) * fps)
                    picture.time_base = Fraction(1, fps)
                    video.mux(stream.encode(picture))
                    time.sleep(max(0, first.taken_at + (number + 1) / fps - time.monotonic()))
                    if time.monotonic() >= clip.ends_at:
                        break
                    frame = self._camera.fresh_frame()
            video.mux(stream.encode())
