"""The SQL for how much was used. A running total counts by what it rose, and amounts add up."""

import re
from collections.abc import Sequence
from typing import cast

import sqlglot
from sqlglot import exp

from hey_reachy.words import locale

TOTAL, AMOUNTS = "total", "amounts"
FEWEST_TO_BE_SURE = 6  # readings

# Over `readings`: v is a value, t its time, and {series} what tells one sensor from another.
# A fall of over a tenth is a reset, as Home Assistant has it, unless the total then goes on.
_STEPS = """
SELECT *,
    CASE WHEN is_gap OR good IS NULL THEN 0
         WHEN v < 0.9 * good OR (prior = 0 AND v > 1.5 * good) THEN v
         ELSE v - good END AS step,
    count(*) OVER ({series}) AS n,
    sum(CASE WHEN v > prior THEN 1 ELSE 0 END) OVER ({series}) AS rises,
    sum(CASE WHEN v < prior THEN 1 ELSE 0 END) OVER ({series}) AS falls,
    sum(CASE WHEN v < 0.1 * prior AND NOT is_glitch THEN 1 ELSE 0 END) OVER ({series}) AS resets,
    sum(CASE WHEN v >= 0.1 * prior AND v < 0.99 * prior AND NOT is_glitch THEN 1 ELSE 0 END)
        OVER ({series}) AS drops,
    sum(CASE WHEN v = 0 AND is_gap THEN 1 ELSE 0 END) OVER ({series}) AS zeros,
    sum(CASE WHEN v < prior AND v >= 0.99 * prior THEN prior - v ELSE 0 END)
        OVER ({series}) AS dips,
    sum(CASE WHEN v > good THEN v - good ELSE 0 END) OVER ({series}) AS gains
FROM (
    SELECT *, last_value(CASE WHEN NOT is_gap THEN v END IGNORE NULLS)
        OVER ({series} ORDER BY t ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS good
    FROM (
        SELECT *, is_glitch OR (v = 0 AND highest > 0) AS is_gap
        FROM (
            SELECT *,
                coalesce(v < 0.9 * prior AND later BETWEEN 0.99 * prior AND 1.1 * prior, false)
                AS is_glitch
            FROM (
                SELECT *, lag(v) OVER ({series} ORDER BY t) AS prior,
                    lead(v) OVER ({series} ORDER BY t) AS later,
                    max(v) OVER ({series} ORDER BY t ROWS UNBOUNDED PRECEDING) AS highest
                FROM readings
            ) AS neighbours
        ) AS glitches
    ) AS gaps
) AS goods
"""
_RISES = """(rises >= 8 * falls AND rises > 0)
    OR (drops = 0 AND resets <= 1 + n / 10 AND 2 * zeros <= n AND gains > 3 * dips AND gains > 0)"""
_IS_FLAT = "drops = 0 AND resets = 0 AND gains <= 3 * dips"


def with_steps(
    readings: exp.Select, series: Sequence[str], declared: str, names: str
) -> exp.Select:
    """Adds `step`, which a total rose by, `is_total`, and `doubt`, which says how it was read.

    `declared` is SQL for TOTAL, AMOUNTS or null. Names settle only what the values leave open.
    """
    words = re.sub(r"[\W_]+", " ", names.lower())
    is_a_total, is_an_amount = (
        re.search(locale.table("sensors")["use"][key], words) for key in ("totals", "amounts")
    )
    by_values = f"({_RISES}) OR ({_IS_FLAT} AND {bool(is_a_total or not is_an_amount)})"
    if is_an_amount and not is_a_total:
        by_values = f"({by_values}) AND n >= {FEWEST_TO_BE_SURE}"
    is_open = f"(n < {FEWEST_TO_BE_SURE} AND ({_RISES})) OR (({_IS_FLAT}) AND highest > 0)"
    is_total = f"coalesce({declared} = '{TOTAL}', {by_values})"
    doubt = f"""CASE WHEN {declared} IS NULL AND {not (is_a_total or is_an_amount)} AND ({is_open})
        THEN CASE WHEN {is_total} THEN '{TOTAL}' ELSE '{AMOUNTS}' END END"""
    steps = _STEPS.format(series=f"PARTITION BY {', '.join(series)}" if series else "")
    select = sqlglot.parse_one(
        f"SELECT *, {is_total} AS is_total, {doubt} AS doubt FROM ({steps}) AS steps", read="duckdb"
    )
    [source] = [each for each in select.find_all(exp.Table) if each.name == "readings"]
    source.replace(readings.subquery("readings"))
    return cast(exp.Select, select)
