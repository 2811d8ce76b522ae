"""A file from a newer release is never changed, and the rest goes on."""

import sqlite3
from contextlib import closing

import pytest

from hey_reachy.abilities.sensors.record.inbox import Inbox
from hey_reachy.abilities.timers.stopwatch import Stopwatch
from hey_reachy.abilities.timers.timer import Clock
from hey_reachy.core.errors import Unavailable
from hey_reachy.devices.voice.sound import Volume
from hey_reachy.links.page.door import page_token
from hey_reachy.links.page.settings import PageSettings
from hey_reachy.pipeline.understanding.situation import Turn
from hey_reachy.pipeline.wake.history import History

NEWER = '{"version": 2, "saved_at": 0, "turns": [], "speaker": 5}'


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("volume.json", lambda file: Volume(file).set(30)),
        ("history.json", lambda file: History(file, 300, 9).add(Turn("Hello", (), "Hi."))),
        ("history.json", lambda file: History(file, 0, 9).recent()),
        ("page_token.json", lambda file: page_token(PageSettings(reachy_data_dir=file.parent))),
    ],
)
def test_json_files(tmp_path, caplog, name, change):
    (file := tmp_path / name).write_text(NEWER)
    change(file)
    assert (file.read_text(), "newer release" in caplog.text) == (NEWER, True)


def test_the_stopwatch(tmp_path):
    (file := tmp_path / "stopwatch.v1.json").write_text(NEWER)
    with pytest.raises(Unavailable, match="newer release"):
        Stopwatch(tmp_path, Clock()).stopwatch("start")
    assert file.read_text() == NEWER


def test_the_inbox(tmp_path):
    with closing(Inbox(tmp_path / "lake.duckdb").open()) as inbox:
        assert inbox.execute("PRAGMA user_version").fetchall() == [(1,)]
        Inbox.put(inbox, "home/hall", b"1")
        inbox.execute("PRAGMA user_version = 2")

    with pytest.raises(Unavailable, match="newer release"):
        Inbox(tmp_path / "lake.duckdb").empty_into_lake()
    with closing(sqlite3.connect(tmp_path / "lake.inbox")) as inbox:
        assert inbox.execute("SELECT count(*) FROM messages").fetchall() == [(1,)]
