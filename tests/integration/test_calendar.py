"""Our own file, a real Radicale, and files as others export them."""

import sys
from contextlib import closing
from datetime import date, datetime, timedelta

import httpx
import pytest

from hey_reachy.abilities.calendar.calendars import FileCalendar
from hey_reachy.abilities.calendar.events import Event
from hey_reachy.abilities.calendar.scheduling import moved, scheduled
from hey_reachy.core.errors import Unavailable
from hey_reachy.pipeline.toolbox.gate import Asker
from hey_reachy.words.moments import Unclear
from tests.support.services import Server
from tests.support.virtual_time import in_zone

MONDAY = datetime(2027, 3, 1, 10)
WINDOWS_ZONE = """BEGIN:VTIMEZONE
TZID:Eastern Standard Time
BEGIN:STANDARD
DTSTART:16010101T020000
TZOFFSETFROM:-0400
TZOFFSETTO:-0500
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=1SU;BYMONTH=11
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:-0500
TZOFFSETTO:-0400
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=2SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE
"""
APPLES_ALARM = "BEGIN:VALARM\nACTION:NONE\nTRIGGER;VALUE=DATE-TIME:19760401T005545Z\nEND:VALARM\n"
EXPORTS = {
    "Google": ("X-WR-TIMEZONE:Europe/London\n", "America/New_York", ""),
    "Apple": ("X-APPLE-CALENDAR-COLOR:#1BADF8\n", "America/New_York", APPLES_ALARM),
    "Outlook": (
        f"METHOD:PUBLISH\n{WINDOWS_ZONE}",
        '"Eastern Standard Time"',
        "X-MS-OLK-CONFTYPE:0\n",
    ),
}


def exported(by):
    """A weekly call from New York, with one left out and one moved, and a day off."""
    heading, zone, more = EXPORTS[by]
    return f"""BEGIN:VCALENDAR
VERSION:2.0
PRODID:-//{by}//EN
{heading}BEGIN:VEVENT
UID:call
SUMMARY;LANGUAGE=en-GB:Call with Zoë\\, and
  Max
DTSTART;TZID={zone}:20270302T090000
DTEND;TZID={zone}:20270302T100000
RRULE:FREQ=WEEKLY;COUNT=5
EXDATE;TZID={zone}:20270309T090000
{more}END:VEVENT
BEGIN:VEVENT
UID:call
SUMMARY:Late call
RECURRENCE-ID;TZID={zone}:20270323T090000
DTSTART;TZID={zone}:20270324T110000
DURATION:PT1H
END:VEVENT
BEGIN:VEVENT
UID:off
SUMMARY:<b>Day off
DTSTART;VALUE=DATE:20270305
DTEND;VALUE=DATE:20270306
END:VEVENT
BEGIN:VEVENT
UID:gone
STATUS:CANCELLED
DTSTART:20270304T090000Z
END:VEVENT
END:VCALENDAR
""".replace("\n", "\r\n").encode("utf-8-sig" if by == "Outlook" else "utf-8")


@pytest.fixture
def in_london():
    with in_zone("Europe/London"):
        yield


@pytest.mark.parametrize("by", EXPORTS)
def test_an_export_has_its_repeats_exceptions_and_zones(tmp_path, in_london, by):
    (file := tmp_path / "calendar.ics").write_bytes(exported(by))
    calendar = FileCalendar(file, dry_run=False)

    def march():
        return sorted(calendar.between(MONDAY, datetime(2027, 4, 1)), key=lambda e: e.start)

    events = march()
    assert [f"{each.start:%d %H}" for each in events] == [
        "02 14",
        "05 00",
        "16 13",
        "24 15",
        "30 14",
    ]
    assert (events[0].title, events[1].is_all_day) == ("Call with Zoë, and Max", True)

    calendar.change(events[2], moved(events[2], "to 4", MONDAY))
    calendar.change(events[3], None)
    calendar.change(events[4], None)
    assert [f"{each.start:%d %H}" for each in march()] == ["02 14", "05 00", "16 16"]


@pytest.mark.parametrize(
    "content", [b"shopping", b"BEGIN:VCALENDAR\nX-HEY-REACHY-VERSION:2\nEND:VCALENDAR\n"]
)
def test_a_damaged_or_newer_file_is_left_alone(tmp_path, content):
    (file := tmp_path / "calendar.ics").write_bytes(content)

    with pytest.raises(Unavailable, match=r"calendar\.ics"):
        FileCalendar(file, dry_run=False).add(Event("Tea", MONDAY, MONDAY))
    assert file.read_bytes() == content


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("on Friday at 3", "03-05 15:00", "03-05 16:00"),
        ("on Friday", "03-05 00:00", "03-06 00:00"),
        ("today", "03-01 00:00", "03-02 00:00"),
        ("tomorrow from 12 to 2", "03-02 12:00", "03-02 14:00"),
        ("from 7 to 9 pm on Thursday", "03-04 19:00", "03-04 21:00"),
        ("tomorrow at 10 for half an hour", "03-02 10:00", "03-02 10:30"),
        ("Saturday morning", "03-06 06:00", "03-06 12:00"),
        ("from the 3rd to the 10th of August", "08-03 00:00", "08-11 00:00"),
        ("every Monday at 9 am", "03-08 09:00", "03-08 10:00"),
    ],
)
def test_words_give_the_start_and_the_end(words, start, end):
    event = scheduled(Event("", MONDAY, MONDAY), words, MONDAY)

    assert (f"{event.start:%m-%d %H:%M}", f"{event.end:%m-%d %H:%M}") == (start, end)


@pytest.mark.parametrize(
    "words", ["Friday at 7", "next week", "today at 9 am", "yesterday", "soon"]
)
def test_an_open_time_is_asked_about(words):
    with pytest.raises(Unclear):
        scheduled(Event("", MONDAY, MONDAY), words, MONDAY)


class Radicale(Server):
    def start(self, folder):
        (users := folder / "users").write_text("sam:a-long-password")
        self.url = f"http://127.0.0.1:{self.port}"
        flags = f"""--config= --server-hosts 127.0.0.1:{self.port}
            --auth-type htpasswd --auth-delay 0
            --auth-htpasswd-filename {users} --auth-htpasswd-encryption plain
            --storage-filesystem-folder {folder / "radicale"}"""
        self.launch(sys.executable, "-m", "radicale", *flags.split())
        self.ask("MKCALENDAR").raise_for_status()
        return self

    def ask(self, method):
        return httpx.request(method, f"{self.url}/sam/home/", auth=("sam", "a-long-password"))


@pytest.fixture(params=["file", "CalDAV"])
def diary(request, robot_with, tmp_path):
    """The robot, and a way to read what is stored."""
    if request.param == "file":
        yield robot_with(), (tmp_path / "calendar.ics").read_text
        return
    with closing(Radicale().start(tmp_path)) as server:
        login = {"caldav_user": "sam", "caldav_password": "a-long-password"}
        yield robot_with(caldav_url=server.url, **login), lambda: server.ask("GET").text


def test_events_are_added_found_moved_and_deleted_after_a_yes(diary):
    (robot, stored), day = diary, date.today() + timedelta(days=3)
    robot.reply(f"put the dentist in my calendar on {day:%A} at 3 pm", "no, at 4")
    robot.reply(f"add yoga every {day:%A} at 6 pm to my calendar")
    told = robot.reply(f"what's in my calendar on {day:%A}")
    assert told.endswith("you have the dentist at 4:00 PM and yoga at 6:00 PM.")

    assert "yoga at 7:00 PM" in robot.reply("move yoga to 7 in my calendar")
    assert robot.reply("when is yoga in my calendar").count("at 6:00 PM") == 2
    robot.reply("make the dentist appointment an hour later", "undo")
    assert "the dentist at 4:00 PM" in robot.reply("when is my dentist appointment")

    assert robot.reply("cancel my dentist appointment").startswith("Shall I delete the dentist")
    assert "in person" in robot.reply("what's in my calendar this week", by=Asker.GUEST)
    assert "dentist" in stored()
    robot.reply("cancel my dentist appointment", "yes")
    assert "with all its repeats" in robot.reply("delete yoga from my calendar", "yes")
    assert "VEVENT" not in stored()


def test_a_link_is_only_read_and_one_that_is_down_is_named(robot_with, net):
    day = date.today() + timedelta(days=3)
    net.files["/a.ics"] = (
        exported("Google")
        .replace(b"20270305", f"{day:%Y%m%d}".encode())
        .replace(b"DTEND;VALUE=DATE:20270306\r\n", b"")
    )
    robot = robot_with(calendar_links=f"{net.url}/a.ics, {net.url}/b.ics")

    reply = robot.reply(f"what's in my calendar on {day:%A}")

    assert "Day off all day" in reply and reply.endswith("I couldn't read one of your calendars.")
    assert (
        robot.reply("delete the day off from my calendar", "yes")
        == "Sorry, I can only read that calendar."
    )
    assert robot.reply("when is my dentist appointment").endswith("one of your calendars.")


def test_a_stored_fact_is_told_beside_the_calendar(robot_with):
    robot = robot_with()
    robot.reply("Remember that my dentist appointment is on the ninth")

    assert "on the ninth" in robot.reply("when is my dentist appointment")
    assert [use.name for use in robot.uses] == ["read_calendar"]
