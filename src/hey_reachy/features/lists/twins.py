"""Lists that Home Assistant keeps. Where one of ours has a twin there, the twin is the list."""

from dataclasses import dataclass

from hey_reachy.features.home.home import Home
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

    def items(self, name: str) -> list[tuple[str, bool]]:
        """Each one's text, and whether it is done."""
        items = self.home.client.fetch("todo", "get_items", self.ids()[name])["items"]
        return [(each["summary"], each["status"] == "completed") for each in items]

    def change_to(
        self, name: str, items: list[tuple[str, bool]], before: list[tuple[str, bool]]
    ) -> None:
        def act(service: str, item: str, **more: str) -> None:
            self.home.client.act("todo", service, self.ids()[name], {"item": item, **more})

        old, new = dict(before), dict(items)
        for text in old.keys() - new.keys():
            act("remove_item", text)
        for text, is_done in new.items():
            if text not in old:
                act("add_item", text)
            if is_done != old.get(text, False):
                act("update_item", text, status="completed" if is_done else "needs_action")
