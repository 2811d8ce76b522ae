"""Keeps the facts, and has their meanings read before anyone asks."""

from functools import partial

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import Settings
from hey_reachy.core.threads import unattended
from hey_reachy.features.facts.keeping import FactKeeping
from hey_reachy.features.facts.recall import Recall
from hey_reachy.features.facts.store import Facts
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.language.sentence_encoder import SentenceEncoder


class FactsFeature:
    facts: Facts
    recall: Recall
    keeping: FactKeeping

    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        settings: Settings,
        encoder: SentenceEncoder,
        last_change: LastChange,
    ) -> None:
        self.facts = Facts(settings.reachy_data_dir, dry_run=mode.dry_run)
        self.recall = Recall(self.facts, encoder)
        self.keeping = FactKeeping(self.facts, last_change)
        if mode.is_live:
            life.when_ready(partial(unattended, self.recall.read_all))
