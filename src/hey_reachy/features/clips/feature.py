"""Films only where the owner has switched that on."""

import logging

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.clips.filming import ClipAddress, Clips
from hey_reachy.features.clips.settings import ClipSettings
from hey_reachy.features.clips.store import ClipStore
from hey_reachy.features.eyes.camera import Camera

log = logging.getLogger(__name__)


class ClipsFeature:
    url_for: ClipAddress

    def __init__(self, life: Lifetime, mode: Mode, settings: ClipSettings, camera: Camera) -> None:
        self.url_for = lambda _: None
        if (settings.video_clips or settings.s3_bucket) and not (mode.dry_run or camera.is_off):
            log.info("Clips: every wake and arrival is filmed.")
            life.subscribe(clips := life.keep(Clips(settings, camera, ClipStore(settings))))
            self.url_for = clips.url_for
