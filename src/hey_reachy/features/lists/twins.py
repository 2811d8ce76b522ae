"""Lists that Home Assistant keeps. Where one of ours has a twin there, the twin is the list."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hey_reachy.features.home.client import Socket
from hey_reachy.features.home.home import Home
from hey_reachy.features.lists.items import Edit, Item
from hey_reachy.features.lists.naming import list_name, usual_name_in
from hey_reachy.language.wording import content_words, plain


@dataclass(frozen=True)
class Twins:
    home: Home

    def ids(self) -> dict[str, str]:
        """Each one's entity, by our name for it. The only list of tasks is the to-do list."""
        lists = [each for each in self.home.layout.entities if each.domain == "todo"]
        ids = {list_name(each.name) or plain(each.name): each.id for each in lists}
        for name in tuple(ids):
            usual = usual_name_in(name)
            if usual and usual not in ids and list(map(usual_name_in, ids)).count(usual) == 1:
                ids[usual] = ids.pop(name)
        return ids

    def name_for(self, words: str) -> str | None:
        """Of the one whose own name holds these words."""
        asked = content_words(
            " ".join(w for w in words.split() if not usual_name_in(w))
        ) or content_words(words)
        named = {
            each.id
            for each in self.home.layout.entities
            if each.domain == "todo"
            and asked
            and any(asked <= content_words(" ".join(n)) for n in each.names)
        }
        return next((name for name, id in self.ids().items() if {id} == named), None)

    def require_known(self) -> None:
        """Until the home has been read once, any list may have a twin."""
        if self.home.is_set_up:
            self.home.known_layout()

    def items(self, name: str) -> list[Item]:
        with self.home.client.socket() as socket:
            return _items_of(socket, self.ids()[name])

    def apply(self, edits: Sequence[Edit]) -> list[Edit]:
        """Returns those that were made, with Home Assistant's own ids."""
        if not edits:
            return []
        with self.home.client.socket() as socket:
            return list(filter(None, (_apply(socket, self.ids()[e.name], e) for e in edits)))


def _items_of(socket: Socket, id: str) -> list[Item]:
    asked = {"domain": "todo", "service": "get_items", "target": {"entity_id": id}}
    found = socket.ask("call_service", return_response=True, **asked)["response"][id]["items"]
    return [
        Item(
            id=each.get("uid") or each["summary"],
            text=each["summary"],
            is_done=each["status"] == "completed",
            details={key: each[key] for key in ("due", "description") if each.get(key)},
        )
        for each in found
    ]


def _apply(socket: Socket, id: str, edit: Edit) -> Edit | None:
    """An item is named by its uid, as two may have one text."""
    present = _items_of(socket, id)
    if not (made := edit.applied_to(list(present))) or socket.dry_run:
        return made
    before, after = made.before, made.after
    if after and not before:
        details = dict(after.details)
        if due := details.pop("due", None):
            details["due_datetime" if "T" in due else "due_date"] = due
        socket.act("add_item", id, {"item": after.text, **details})
        new = (e for e in _items_of(socket, id) if e.key == after.key and e not in present)
        before = next(new, Item(id=after.text, text=after.text))
        made = replace(made, after=(after := before.model_copy(update={"is_done": after.is_done})))
    if before and not after:
        socket.act("remove_item", id, {"item": before.id})
    elif before and after and before != after:
        status = "completed" if after.is_done else "needs_action"
        renamed = {"rename": after.text} if after.text != before.text else {}
        socket.act("update_item", id, {"item": before.id, "status": status, **renamed})
    return made
