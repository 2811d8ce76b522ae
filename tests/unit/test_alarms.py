"""An alarm rings, once, whatever happens around it. Summer time ends on 25 October 2026."""

import random
from datetime import date, datetime, time, timedelta

import pytest

from hey_reachy.abilities.timers import changes
from hey_reachy.abilities.timers.changes import scheduled
from hey_reachy.abilities.timers.timer import Timer
from hey_reachy.core.storage import StorageUnavailable
from hey_reachy.words.moments import time_words
from tests.support.virtual_time import robot_in_london

MINUTE, HOUR, DAY = 60, 3600, 86_400
MONDAY = datetime(2026, 10, 19, 6, 0)


def set_for(robot, words, kind="alarm"):
    now = datetime.fromtimestamp(robot.clock.wall())
    robot.timers.replace([], [timer := scheduled(Timer(due=0, kind=kind), time_words(words), now)])
    return timer


def snooze(robot):
    later = [changes.one_ring(e, robot.clock.wall() + 9 * MINUTE) for e in robot.ringing.now]
    robot.ringing.snooze(later)
    return later


def times(rings):
    return [f"{datetime.fromtimestamp(at):%d %H:%M}" for _, at in rings]


@pytest.fixture
def robot(tmp_path, request):
    with robot_in_london(tmp_path, getattr(request, "param", MONDAY)) as made:
        yield made


class Household:
    """It does things at random, and works out by itself when each ring is owed."""

    def __init__(self, robot, chance):
        self.robot, self.chance, self.owed = robot, chance, []
        self.end = robot.clock.now + 3 * DAY

    def owe(self, timer, moments):
        self.owed += [(timer.id, at) for at in moments if self.robot.clock.now < at]

    def set_a_daily_alarm(self):
        at = time(self.chance.choice([0, 1, 1, 2, 7, 23]), self.chance.randrange(60))
        timer = set_for(self.robot, f"every day at {at:%I %M %p}")
        today = date.fromtimestamp(self.robot.clock.now)
        days = (today + timedelta(days=n) for n in range(6))
        self.owe(timer, (datetime.combine(day, at).timestamp() for day in days))

    def set_a_reminder(self):
        at = datetime.fromtimestamp(self.robot.clock.now + DAY).replace(hour=15, second=0)
        self.owe(set_for(self.robot, f"{at:%B %d at %I %M %p}", "reminder"), [at.timestamp()])

    def set_a_timer(self):
        minutes = self.chance.choice([1, 10, 95])
        timer = set_for(self.robot, f"{minutes} minutes", "timer")
        self.owe(timer, [self.robot.clock.now + minutes * MINUTE])

    def set_an_interval(self):
        timer = set_for(self.robot, "every 5 hours", "reminder")
        self.owe(timer, (self.robot.clock.now + n * 5 * HOUR for n in range(1, 30)))

    def snooze(self):
        for each in snooze(self.robot):
            self.owe(each, [self.robot.clock.now + 9 * MINUTE])

    def dismiss(self):
        self.robot.ringing.dismiss()
        assert not self.robot.ringing.now

    def crash(self):
        bells = {each.id for each in self.robot.ringing.now if self.is_fresh(each)}
        self.robot.is_disk_full = False  # what a full disk never took cannot outlast a crash
        self.robot.run(1)
        self.robot.clock.now += self.chance.choice([1, 20])
        self.robot.start()
        self.robot.run(0)
        assert bells <= {each.id for each in self.robot.ringing.now}

    def is_fresh(self, ringing):
        return self.robot.timers.seconds_left(ringing) > -HOUR + MINUTE

    def reboot(self):
        self.crash()
        self.robot.ringing.dismiss()
        self.robot.reboot(40)

    def reload(self):
        """Nothing ticks while the features are built again."""
        self.robot.clock.now += 4

    def fill_or_free_the_disk(self):
        self.robot.is_disk_full ^= True

    def step_the_clock(self):
        self.robot.clock.error = self.chance.choice([-1, 1]) * self.chance.choice(
            [HOUR, DAY, 30 * DAY]
        )
        if not self.would_ring_by_the_wrong_clock():
            self.robot.run(18, longest_step=1)
        self.robot.clock.error = 0

    def would_ring_by_the_wrong_clock(self):
        """Nothing could tell that from an alarm's true time."""
        landed = datetime.fromtimestamp(self.robot.clock.wall() - 5)
        rings = (e.rings_on(landed.date()) or e.at for e in self.robot.timers.all())
        return any((at - landed).seconds < 30 for at in rings)

    def live(self):
        deeds = [
            self.set_a_daily_alarm,
            self.set_a_reminder,
            self.set_a_timer,
            self.set_an_interval,
        ]
        deeds += 3 * [self.snooze, self.dismiss, self.crash, self.reboot, self.reload]
        deeds += 3 * [self.fill_or_free_the_disk, self.step_the_clock]
        for deed in deeds[:4]:
            deed()
        while (now := self.robot.clock.now) < self.end:
            # Most faults come within seconds of a ring.
            next_ring = min((at for _, at in self.owed if at > now + 5), default=now + HOUR)
            self.robot.run(next_ring - now + self.chance.choice([-3, -1, 0, 2, 100]), 4 * HOUR)
            self.robot.run(1)
            try:
                self.chance.choice(deeds)()
            except StorageUnavailable:  # it was refused aloud, so no ring is owed
                assert self.robot.is_disk_full
        self.robot.run(1)


@pytest.mark.parametrize(
    "robot", [datetime(2026, 10, 23, 22), datetime(2026, 3, 27, 22)], indirect=True
)
@pytest.mark.parametrize("seed", range(8))
def test_every_ring_comes_once_and_on_time(robot, seed):
    (household := Household(robot, random.Random(seed))).live()

    owed = sorted(each for each in household.owed if each[1] <= robot.clock.now)
    heard = sorted(robot.heard)
    assert len(owed) > 15
    assert ([id for id, _ in heard], robot.missed) == ([id for id, _ in owed], [])
    assert all(0 <= at - due <= 70 for (_, at), (_, due) in zip(heard, owed, strict=True))


def test_it_rings_until_somebody_ends_it(robot):
    set_for(robot, "7 am")
    robot.run(9 * HOUR)

    assert (times(robot.heard), len(robot.ringing.now)) == (["19 07:00"], 1)


@pytest.mark.parametrize(("off_minutes", "is_missed"), [(69, False), (71, True)])
def test_one_that_came_due_shortly_before_the_start_rings(robot, off_minutes, is_missed):
    set_for(robot, "every day at 7 am")
    robot.reboot(off_minutes * MINUTE)
    robot.run(DAY)

    assert (len(robot.missed), len(robot.heard)) == ((1, 1) if is_missed else (0, 2))


@pytest.mark.parametrize("is_at_boot", [False, True])
@pytest.mark.parametrize("wrong_seconds", [18, 2 * HOUR])
def test_a_clock_that_reads_a_month_ahead_loses_nothing(robot, is_at_boot, wrong_seconds):
    set_for(robot, "every day at 9 am"), set_for(robot, "tomorrow at 3 pm", "reminder")
    robot.run(10)
    robot.clock.error = 30 * DAY
    if is_at_boot:
        robot.reboot(30)
    robot.run(wrong_seconds, longest_step=10)
    robot.clock.error = 0
    robot.run(2 * DAY)

    assert times(robot.heard) == ["19 09:00", "20 09:00", "20 15:00"]
    assert bool(robot.missed) == (wrong_seconds > 30)


@pytest.mark.parametrize("words", ["7 am", "every day at 7 am"])
def test_a_clock_that_is_a_day_behind_for_a_while_repeats_no_ring(robot, words):
    set_for(robot, words)
    robot.run(HOUR + MINUTE)
    robot.ringing.dismiss()
    robot.clock.error = -DAY
    robot.reboot(MINUTE)
    robot.run(MINUTE, longest_step=5)
    robot.clock.error = 0
    robot.run(HOUR, longest_step=20)

    assert (times(robot.heard), robot.missed) == (["19 07:00"], [])


def test_a_repeating_length_keeps_its_end_when_the_clock_is_set(robot):
    set_for(robot, "every 10 minutes for 1 hour", "reminder")
    robot.clock.error = HOUR
    robot.run(3 * HOUR)

    assert (len(robot.heard), robot.missed) == (6, [])


def test_a_ring_by_a_wrong_clock_does_not_use_up_the_true_one(robot):
    set_for(robot, "tomorrow at 7 am")
    robot.clock.error = DAY
    robot.run(2 * HOUR)
    robot.ringing.dismiss()
    robot.clock.error = 0
    robot.run(DAY)

    assert times(robot.heard) == ["19 07:00", "20 07:00"]


@pytest.mark.parametrize("step", [HOUR, -HOUR])
def test_a_length_outlasts_a_step_of_the_clock_and_a_restart(robot, step):
    set_for(robot, "10 minutes", "timer")
    robot.clock.error = step
    robot.start()
    robot.run(HOUR)

    assert (times(robot.heard), robot.missed) == (["19 06:10"], [])


@pytest.mark.parametrize(("step", "heard"), [(-10 * MINUTE, ["19 06:10"]), (HOUR, ["19 06:00"])])
def test_a_clock_that_is_put_right_neither_repeats_an_alarm_nor_skips_it(robot, step, heard):
    set_for(robot, "every day at 6 10 am")
    robot.run(15 * MINUTE * (step < 0))
    robot.clock.error = step
    robot.run(2 * HOUR, longest_step=10)

    assert (times(robot.heard), robot.missed) == (heard, [])


@pytest.mark.parametrize("robot", [datetime(2026, 10, 25, 1, 45)], indirect=True)
def test_lengths_and_snoozes_in_the_hour_that_comes_twice(robot):
    began = robot.clock.now
    set_for(robot, "every 10 minutes", "reminder"), set_for(robot, "1 55 am")
    for minutes in (10, 25):  # until the first 1:55, and the second 1:20
        robot.run(minutes * MINUTE)
        snooze(robot)
    set_for(robot, "1 40 am")
    robot.run(24 * MINUTE)

    minutes = [(at - began) / MINUTE for _, at in robot.heard]
    assert (minutes, robot.missed) == ([10, 10, 19, 20, 30, 40, 44, 50, 55], [])


def test_a_reminder_that_nobody_has_heard_outlasts_a_stop(robot):
    set_for(robot, "1 minute", "reminder")
    robot.clock.now += MINUTE
    robot.clockwork.tick()
    robot.ringing.dismiss()
    [ring] = robot.ringing.untold
    robot.ringing.begin_telling(ring)
    robot.ringing.end_telling(ring, is_whole=False)

    assert robot.ringing.untold == [ring]


@pytest.fixture
def reminder_being_said(robot):
    set_for(robot, "1 minute", "reminder")
    robot.clock.now += MINUTE
    robot.clockwork.tick()
    [ring] = robot.ringing.untold
    robot.ringing.begin_telling(ring)
    return ring


def test_a_page_that_looks_just_after_a_ring_is_ended_finds_it(
    robot, reminder_being_said, monkeypatch
):
    note, found = robot.timers.note, []

    def note_and_look(work):
        note(work)
        found.extend(robot.ringing.lately)

    monkeypatch.setattr(robot.timers, "note", note_and_look)
    robot.ringing.end_telling(reminder_being_said, is_whole=True)

    assert found == [reminder_being_said.timer]


def test_a_page_that_waits_while_a_ring_is_ended_finds_it(robot, reminder_being_said, monkeypatch):
    def end_and_read():
        monkeypatch.undo()
        robot.ringing.end_telling(reminder_being_said, is_whole=True)
        return robot.timers.stored()

    monkeypatch.setattr(robot.timers, "stored", end_and_read)

    assert robot.ringing.lately == [reminder_being_said.timer]
