"""Keeps clips in a folder under a size limit, or moves them to S3 on a thread of its own."""

import logging
import os
import queue
import threading
import time
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import boto3
import botocore.config
from botocore.exceptions import BotoCoreError, ClientError

from hey_reachy.core.threads import unattended
from hey_reachy.features.clips.settings import ClipSettings

log = logging.getLogger(__name__)

MOST_WAITING = 20
CLOSE_SECONDS = 10.0
ABANDONED_SECONDS = 3600  # a newer one may be another process's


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
                with clip.open("rb") as body:
                    self._s3.put_object(
                        Body=body, ContentType="video/mp4", **self._object(clip.name)
                    )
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
