"""What the sensor tools found. A model reads it as JSON."""

import json
from typing import Any

from hey_reachy.language.locale import result_words
from hey_reachy.language.prose import clean_reply
from hey_reachy.language.wording import some_of
from hey_reachy.skills.result import Result

MOST_NAMED = 6


class _Found(Result):
    @property
    def text(self) -> str:
        return json.dumps(self.model_dump(exclude_unset=True), ensure_ascii=False)


class Tables(_Found):
    tables: list[dict[str, Any]]

    @property
    def spoken(self) -> str:
        names = some_of([each["table"] for each in self.tables], MOST_NAMED)
        return clean_reply(result_words("tables" if names else "no_tables", names=names))


class Columns(_Found):
    table: str
    columns: list[dict[str, Any]]

    @property
    def spoken(self) -> str:
        names = some_of([each["name"] for each in self.columns], MOST_NAMED)
        return clean_reply(result_words("columns", table=self.table, names=names))


class Rows(_Found):
    data: list[dict[str, Any]]
    row_count: int
    note: str = ""

    @property
    def spoken(self) -> str:
        """Only the question tells what they mean, so the plan words them."""
        return ""
