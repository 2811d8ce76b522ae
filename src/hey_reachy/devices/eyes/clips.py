"""Films wakes and arrivals. Each clip is written by a thread of its own."""

import logging
import os
import queue
import threading
import time
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any

import boto3
import botocore.config
from botocore.exceptions import BotoCoreError, ClientError

from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.core.events import Event, Outcome, PresenceChanged, WakeFinished, WakeStarted
from hey_reachy.core.threads import unattended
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
        self._waiting: queue.Queue[Path | None] = queue.Queue(MOST_WAITING)
        self._trimming = threading.Lock()
        self._s3 = s3_client(settings) if settings.s3_bucket else None
        self.uploads = self._s3 is not None
        self._uploading = unattended(self._upload)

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
            try:
                self._waiting.put_nowait(clip)
            except queue.Full:
                log.warning("Clips: uploads are behind, so %s stays here.", clip)

    def close(self) -> None:
        with suppress(queue.Full):
            self._waiting.put_nowait(None)
        wait([self._uploading], CLOSE_SECONDS)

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

    def _upload(self) -> None:
        while self._s3 and (clip := self._waiting.get()):
            try:
                where = self._object(clip.name)
                with clip.open("rb") as body:
                    self._s3.put_object(Body=body, ContentType="video/mp4", **where)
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


class Clips:
    """An event subscriber that never waits."""

    def __init__(self, settings: ClipSettings, camera: Camera, store: ClipStore) -> None:
        self._settings = settings
        self._camera = camera
        self._store = store
        self._filming: list[_Filming] = []
        self._of_wake: _Filming | None = None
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
        for clip in self._filming:
            clip.ends_at = 0
        wait([clip.running for clip in self._filming], FINISH_SECONDS)
        self._store.close()

    def _may_have_an_address(self, event: Event) -> bool:
        has_run = isinstance(event, WakeFinished) and event.outcome != Outcome.DROPPED
        return self._store.uploads and (has_run or isinstance(event, PresenceChanged))

    def _start(self, kind: str, seconds: float) -> "_Filming | None":
        self._filming = [clip for clip in self._filming if not clip.running.done()]
        if len(self._filming) >= MOST_AT_ONCE:
            log.debug("A clip was left out, as %d are being filmed.", MOST_AT_ONCE)
            return None
        name = f"{datetime.now():%Y%m%d-%H%M%S-%f}-{kind}.mp4"
        clip = _Filming(name, seconds, self._settings.video_fps, self._camera, self._store)
        self._filming.append(clip)
        return clip


class _Filming:
    def __init__(self, name: str, seconds: float, fps: int, camera: Camera, store: ClipStore):
        self.name = name
        self.ends_at = time.monotonic() + seconds
        self._fps = fps
        self._camera = camera
        self._store = store
        self.running = unattended(self._run)

    def _run(self) -> None:
        import av

        try:
            with self._store.adding(self.name) as file:
                self._film(self._camera.fresh_frame(), file)
        except (VisionUnavailable, OSError, av.FFmpegError) as error:
            log.warning("No clip was kept. %s", error)

    def _film(self, first: Frame, file: Path) -> None:
        import av

        height, width = first.fitted(LONGEST_SIDE_PIXELS).shape[:2]
        with av.open(str(file), "w", "mp4", options={"movflags": "faststart"}) as video:
            options = {"preset": "ultrafast", "crf": "28", "threads": "1"}
            stream: Any = video.add_stream("libx264", self._fps, options)
            stream.width, stream.height = width // 2 * 2, height // 2 * 2  # as H.264 needs
            frame: Frame | None = first
            while frame:
                picture = av.VideoFrame.from_ndarray(frame.fitted(LONGEST_SIDE_PIXELS), "bgr24")
                picture.pts = number = int((frame.taken_at - first.taken_at) * self._fps)
                picture.time_base = Fraction(1, self._fps)
                video.mux(stream.encode(picture))
                frame = self._frame_after(first.taken_at + (number + 1) / self._fps)
            video.mux(stream.encode())

    def _frame_after(self, moment: float) -> Frame | None:
        time.sleep(max(0, moment - time.monotonic()))
        try:
            return self._camera.fresh_frame() if time.monotonic() < self.ends_at else None
        except VisionUnavailable as error:
            log.warning("A clip was cut short. %s", error)
            return None
