"""Opens the queue early, so that any feature can submit to it. The worker starts last."""

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.features.models.failover import Failover
from hey_reachy.features.models.settings import ModelSettings
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.reports import Reports


class QueueFeature:
    reports: Reports
    queue: Queue

    def __init__(self, life: Lifetime, settings: ModelSettings, backends: Failover) -> None:
        self.reports = Reports(life.publish, backends.first, settings.max_model_calls)
        self.queue = life.keep(Queue(self.reports))
