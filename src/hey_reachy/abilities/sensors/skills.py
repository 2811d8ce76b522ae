"""The three sensor tools."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from strands import ToolContext

from hey_reachy.abilities.sensors.ask import answers
from hey_reachy.abilities.sensors.ask.matching import Match, SensorMatcher
from hey_reachy.abilities.sensors.ask.question import QuestionReader
from hey_reachy.abilities.sensors.ask.vocabulary import Vocabulary
from hey_reachy.abilities.sensors.lake import Lake
from hey_reachy.abilities.sensors.stores.store import Query, span_of
from hey_reachy.skills.built_in import SkillGroup, built_in, is_guest, planned_values, wake_over
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Arguments, Steps
from hey_reachy.skills.result import Result
from hey_reachy.skills.wording import Wording
from hey_reachy.words.reader import OTHER, TALK, Act
from hey_reachy.words.sentence_encoder import SentenceEncoder

MISTAKEN_FOR = ("check_home", OTHER, TALK, "recall", "get_weather", "look_and_describe")
FAINT, LEAST_POOL = 0.01, 0.5
PRESENT_SHARE = 0.4  # of the questions on how things are now, that recorded readings may answer


@dataclass(eq=False)
class LakeSkills(SkillGroup):
    table = "lake"
    lake: Lake
    encoder: SentenceEncoder

    @cached_property
    def _matcher(self) -> SensorMatcher:
        vocabulary = Vocabulary()
        reader = QuestionReader(self.encoder, vocabulary)
        return SensorMatcher(self.lake, vocabulary, self.encoder, reader)

    def _knows(self, wording: Wording) -> float:
        """The reader has never heard of the owner's sensors, so their names move its odds."""
        odds = wording.clause.skills
        pool = sum(odds[each] for each in ("query_iot_data", *MISTAKEN_FOR))
        if pool < LEAST_POOL or wording.clause.act != Act.QUESTION:
            return 0.0
        own = odds["query_iot_data"] + PRESENT_SHARE * odds["check_home"]
        share = min(max(own / pool, FAINT), 1 - FAINT)
        weight = share * math.exp(self._matcher.evidence(wording))
        return (1 - FAINT) * pool * weight / (weight + 1 - share)

    def _match(self, wording: Wording) -> Match:
        """A guest gets what the recorded tables can tell. The gate refuses the rest."""
        if wording.is_guest and self.lake.recorded is not self.lake:
            match = replace(self._matcher, lake=self.lake.recorded).match(wording)
            if match.series and not match.unexplained:
                return match
        return self._matcher.match(wording)

    def _bind_question(self, wording: Wording) -> Steps:
        wording.take_all()
        if wording.known and self._matcher.evidence(wording) < 0:
            return ()
        return answers.steps_to_answer(self._match(wording), self._matcher.vocabulary)

    def _bind_table(self, wording: Wording) -> Steps:
        wording.take_all()
        return answers.steps_to_describe(self._match(wording))

    def _reach(self, given: Arguments) -> Deed:
        return Deed(is_private=self.lake.is_the_homes(str(given.get("table"))))

    def _lake(self, context: ToolContext) -> Lake:
        return self.lake.recorded if is_guest(context) else self.lake

    @built_in(effect="reads", is_open_to_guests=True)
    def list_iot_tables(self, tool_context: ToolContext) -> Result:
        """List the tables of sensor readings. Call this first for any sensor question."""
        return answers.Tables(**self._lake(tool_context).tables(wake_over(tool_context)))

    @built_in(effect="reads", is_open_to_guests=True, reach=_reach, bind=_bind_table)
    def get_table_schema(self, tool_context: ToolContext, table: str) -> Result:
        """Show a sensor table's columns, with sample values.

        Args:
            table: a name from list_iot_tables
        """
        return answers.Columns(**self._lake(tool_context).schema(table, wake_over(tool_context)))

    @built_in(
        effect="reads",
        is_open_to_guests=True,
        reach=_reach,
        bind=_bind_question,
        knows=_knows,
        is_a_lookup=True,
    )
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
        query = planned_values(tool_context) or Query(
            table, limit, where, aggregate, column, group_by, span_of(period)
        )
        return answers.Rows(**self._lake(tool_context).query(query, wake_over(tool_context)))
