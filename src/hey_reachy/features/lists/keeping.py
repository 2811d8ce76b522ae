"""Changes the lists, for the voice and the page alike. Each change can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass

from hey_reachy.core.errors import require_short
from hey_reachy.features.lists.items import MOST_ITEM_CHARS, Edit, Item, id_for
from hey_reachy.features.lists.store import Lists
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.language.locale import result_words
from hey_reachy.language.wording import listed, some_of, to_you


@dataclass(frozen=True)
class ListKeeping:
    lists: Lists
    last_change: LastChange

    def add(self, name: str, texts: Sequence[str]) -> list[str]:
        """Returns those that were there already. One that was ticked off is opened again."""
        require_short(MOST_ITEM_CHARS, name=name, item=max(texts, key=len))
        open_last = sorted(self.lists.items(name), key=lambda each: not each.is_done)
        there, edits, known = {each.key: each for each in open_last}, [], []
        for new in (Item(id=id_for(), text=text) for text in texts):
            if not (old := there.get(new.key)):
                edits.append(Edit(name, None, new))
            elif old.is_done:
                edits.append(Edit(name, old, old.model_copy(update={"is_done": False})))
            else:
                known.append(new.text)
            there[new.key] = new
        self._apply(edits)
        return known

    def update(self, items: Sequence[tuple[str, Item]], **changes: object) -> None:
        """Each of `items` comes with the name of its list."""
        self._apply([Edit(name, item, item.model_copy(update=changes)) for name, item in items])

    def remove(self, items: Sequence[tuple[str, Item]]) -> str:
        """Returns the ticket for Undo."""
        return self._apply([Edit(name, item, None) for name, item in items])

    def _apply(self, edits: Sequence[Edit]) -> str:
        made = self.lists.apply(edits)
        return self.last_change.offer(lambda: self._take_back(made))

    def _take_back(self, made: Sequence[Edit]) -> str:
        if not (undone := self.lists.apply([each.inverse for each in reversed(made)])[::-1]):
            return ""
        key = "changed_back"
        if len(ways := {(bool(each.before), bool(each.after)) for each in undone}) == 1:
            key = {(True, False): "taken_off", (False, True): "put_back"}.get(ways.pop(), key)
        texts = [item.text for each in undone if (item := each.after or each.before)]
        names = listed(list(dict.fromkeys(each.name for each in undone)))
        return result_words(key, items=to_you(some_of(texts)), names=names)
