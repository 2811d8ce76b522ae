"""Made-up readings to try questions on. Table names and rows both say that they are samples."""

from hey_reachy.abilities.sensors.settings import LakeSettings
from hey_reachy.abilities.sensors.stores.database import quoted, writing
from hey_reachy.abilities.sensors.stores.tables import add_unseen_rows

_LAST_TWO_DAYS = """
    SELECT date_trunc('hour', now()) - to_hours(age) AS time, age FROM range(48) AS hours(age)
"""
SAMPLE_TABLES = {
    "sample_climate": f"""
        SELECT time, room,
               round(usual + 1.5 * sin((hour(time) - 9) * pi() / 12), 1) AS temperature_c,
               round(48 + 6 * cos(age / 5))::BIGINT AS humidity_percent
        FROM ({_LAST_TWO_DAYS}),
             (VALUES ('kitchen', 21.5), ('bedroom', 18.5), ('garage', 9.0)) AS rooms(room, usual)
    """,
    "sample_water_leaks": f"""
        SELECT time, room, room = 'kitchen' AND age IN (2, 3) AS water_detected
        FROM ({_LAST_TWO_DAYS}), (VALUES ('kitchen'), ('bathroom')) AS rooms(room)
    """,
}


def load_demo(settings: LakeSettings) -> dict[str, int]:
    """Replace the sample tables with ones that end now, and return each one's row count."""
    counts = {}
    for table, rows in SAMPLE_TABLES.items():
        with writing(settings.lake_file) as lake:
            lake.execute(f"DROP TABLE IF EXISTS {quoted(table)}")
            marked = f"SELECT *, 'sample' AS origin FROM ({rows})"
            lake.execute(f"CREATE TEMP TABLE incoming AS {marked}")
            counts[table] = add_unseen_rows(lake, table)
    return counts
