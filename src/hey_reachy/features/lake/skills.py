"""The three sensor tools."""

from dataclasses import dataclass
from functools import cached_property

from strands import ToolContext

from hey_reachy.features.lake.queries import Lake
from hey_reachy.features.lake.questions.answers import steps_to_answer, steps_to_describe
from hey_reachy.features.lake.questions.matching import SensorMatcher
from hey_reachy.features.lake.questions.vocabulary import Vocabulary
from hey_reachy.features.lake.results import Columns, Rows, Tables
from hey_reachy.features.lake.spans import span_of
from hey_reachy.features.lake.store import Query
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.skills.plan import Steps, Wording
from hey_reachy.skills.result import Result
from hey_reachy.skills.stopping import wake_over
from hey_reachy.skills.toolbox import built_in


@dataclass(eq=False)
class LakeSkills:
    lake: Lake
    encoder: SentenceEncoder

    @cached_property
    def _matcher(self) -> SensorMatcher:
        return SensorMatcher(self.lake, Vocabulary(), self.encoder)

    def _evidence(self, wording: Wording) -> float:
        return self._matcher.evidence(wording)

    def _read_question(self, wording: Wording) -> Steps:
        return steps_to_answer(self._matcher.match(wording), self._matcher.vocabulary)

    def _read_table(self, wording: Wording) -> Steps:
        return steps_to_describe(self._matcher.match(wording))

    @built_in(effect="reads")
    def list_iot_tables(self, tool_context: ToolContext) -> Result:
        """List the tables of sensor readings. Call this first for any sensor question."""
        return Tables(**self.lake.tables(wake_over(tool_context)))

    @built_in(effect="reads", read=_read_table)
    def get_table_schema(self, tool_context: ToolContext, table: str) -> Result:
        """Show a sensor table's columns, with sample values.

        Args:
            table: a name from list_iot_tables
        """
        return Columns(**self.lake.schema(table, wake_over(tool_context)))

    @built_in(effect="reads", read=_read_question, evidence=_evidence)
    def query_iot_data(
        self,
        tool_context: ToolContext,
        table: str,
        limit: int = 20,
        where: str = "",
        aggregate: str = "",
        column: str = "",
        group_by: str = "",
        period: str = "",
    ) -> Result:
        """Read sensor readings, newest first, or have the database sum them up.

        Args:
            table: a name from list_iot_tables
            limit: most rows, default 20
            where: optional SQL condition, like room = 'hall'
            aggregate: optional: latest, count, min, max, average, sum, change, used (for a meter)
            column: the column to aggregate
            group_by: optional column, or hour, day, month
            period: optional, in words: today, last night, past 2 hours
        """
        query = Query(table, limit, where, aggregate, column, group_by, span_of(period))
        return Rows(**self.lake.query(query, wake_over(tool_context)))
