"""Opens the owner's choices, and takes answers by hand."""

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import Settings
from hey_reachy.features.body.pushes import Pushes
from hey_reachy.features.gate.answers import Answers
from hey_reachy.features.gate.choices import Choices
from hey_reachy.features.queue.queue import Queue


class GateFeature:
    choices: Choices
    answers: Answers

    def __init__(
        self, life: Lifetime, mode: Mode, settings: Settings, queue: Queue, pushes: Pushes
    ) -> None:
        self.choices = Choices(settings.reachy_data_dir, dry_run=mode.dry_run)
        self.answers = life.keep(Answers(queue, pushes))
