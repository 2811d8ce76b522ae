"""What every back end that runs SQL does in the same way."""

from abc import ABC, abstractmethod
from typing import Any

from sqlglot import exp

from hey_reachy.features.lake.statements import commonest_values, statement_for
from hey_reachy.features.lake.store import Answer, Query, Table


class SqlSession(ABC):
    @abstractmethod
    def fetch(self, select: exp.Select) -> list[tuple[Any, ...]]: ...

    def values(self, table: Table, column: str, most: int) -> list[Any]:
        rows = self.fetch(commonest_values(table, column, most))
        return list(dict.fromkeys(value for (value,) in rows))[:most]

    def answer(self, table: Table, query: Query, most: int) -> Answer:
        select, keys = statement_for(query, table)
        rows = [dict(zip(keys, row, strict=True)) for row in self.fetch(select.limit(most))]
        return Answer([{k: v for k, v in row.items() if v or k != "read_as"} for row in rows])
