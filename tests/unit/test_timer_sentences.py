import json

import pytest

from hey_reachy.abilities.timers.store import Ring, Timers
from hey_reachy.abilities.timers.timer import Clock
from hey_reachy.words.moments import time_words
from tests.support.planning import Planning


@pytest.fixture(scope="module")
def planning(tmp_path_factory):
    planning = Planning(tmp_path_factory.mktemp("timers"))
    planning.facts.add("The keys are in the hall")
    return planning


@pytest.mark.parametrize(
    ("said", "tool", "arguments"),
    [
        ("Could you set a timer for five minutes, please?", "set_timer", ["5 minutes"]),
        ("Start a 10-minute pasta timer.", "set_timer", ["10 minute", "pasta"]),
        ("timer, 30 seconds", "set_timer", ["30 seconds"]),
        ("Wake me up at 6:45.", "set_timer", ["at 6 45 in the morning"]),
        ("Remind me in an hour to call Sam.", "set_timer", ["in an hour", "to call Sam"]),
        ("remind me to go to room 7 at 5 pm", "set_timer", ["to go to room 7", "at 5 pm"]),
        ("In 2 minutes, remind me about the tea", "set_timer", ["in 2 minutes", "about the tea"]),
        ("Set the timer to 1 hour 30", "set_timer", ["to 1 hour 30"]),
        ("Set a 7:30 alarm for tomorrow", "set_timer", ["7 30 for tomorrow"]),
        ("Set a 30 second timer", "set_timer", ["30 second"]),
        ("Set an alarm for 7", "set_timer", ["for 7"]),
        ("Set an alarm for quarter after six", "set_timer", ["for quarter after 6"]),
        ("Timer for 10", "set_timer", ["10 minutes"]),
        ("Remind me at 8 to say good night", "set_timer", ["at 8", "to say good night"]),
        ("Remember that your name is Reachy", "remember", ["your name is Reachy"]),
        ("How much time is left?", "list_timers", []),
        ("what timers do I have", "list_timers", ["timers"]),
        ("Cancel the pasta timer.", "cancel_timer", ["pasta timer"]),
        ("Remember that my keys are in the hall.", "remember", ["my keys are in the hall"]),
        ("forget about the keys", "forget", ["the keys"]),
        ("What do you remember about me?", "recall", []),
        ("Switch to lab partner.", "switch_profile", ["lab_partner"]),
    ],
)
def test_plain_requests(planning, said, tool, arguments):
    [(name, given)] = planning.calls(said)

    values = [value for key, value in given.items() if key != "kind"]

    assert (name, sorted(values)) == (tool, sorted(arguments))


@pytest.mark.parametrize(
    "said",
    [
        "Don't set a timer for ten minutes.",
        "Remind me what the capital of Canada is.",
        "Do you remember when we met?",
        "Forget the nod, just wiggle.",
        "Did the water alarm go off at 5?",
        "The alarm went off at 7.",
        "Switch to channel five.",
        "Don't pause the timer.",
        "What is an alarm?",
        "Set the burglar alarm tonight.",
        "Tell me about the sea at night.",
        "Stop talking about the timer.",
        "Can you remember my birthday?",
        "Set my profile picture.",
    ],
)
def test_what_no_sentence_takes_for_a_call(planning, said):
    assert not any(match.reflex.tool for match in planning.sentences.matches(said) or ())


@pytest.fixture
def fresh(planning):
    planning.timers.replace(planning.timers.all(), [])
    planning.ringing.snooze([])
    return planning


PASTA, EGGS = "Set a pasta timer for 8 minutes", "Set an egg timer for 3 minutes"


@pytest.mark.parametrize(
    ("talk", "reply"),
    [
        ("Set a timer, please", "For how long?"),
        ("Set a timer, please / Ten", "Your 10 minute timer is set."),
        ("Remind me to book a table for 4", "When?"),
        ("Remind me to bake it at 200", "When?"),
        ("Remind me 10 minutes before my meeting at 3", "When?"),
        ("Set an alarm / On Friday / 7", "ring at 7:00 AM"),
        ("Remind me next week to call Sam / Tuesday / 7 / Evening", "to call Sam at 7:00 PM"),
        ("Remind me on the third of May to pay the rent / 10 am", "May 3."),
        ("Set a timer for five minutes, no, ten", "Your 10 minute timer is set."),
        ("Remind me at five pm to call Sam, no, six", "to call Sam at 6:00 PM"),
        ("Remind me at five pm, sorry, six, to call Sam", "to call Sam at 6:00 PM"),
        ("Remind me at six to call Sam, oh, never mind", "All right, I won't."),
        (
            "Timer for 5 minutes / I mean ten / List my timers",
            "Your 10 minute timer has 10 minutes left.",
        ),
        (
            "Set an alarm for 7 pm on Friday / No, 7:30",
            "cancelled your 7:00 PM alarm. Your alarm will ring at 7:30 PM",
        ),
        ("Set an alarm for 7 am / No, pm", "ring at 7:00 PM"),
        (f"{PASTA} / Add two minutes to the pasta timer", "Your pasta timer has 10 minutes left."),
        (
            f"{PASTA} / {EGGS} / Take 3 minutes off the pasta",
            "Your pasta timer has 5 minutes left.",
        ),
        (f"{PASTA} / Take an hour off the timer", "By how much?"),
        (f"{PASTA} / Pause the timer / How long is left?", "is paused, with 8 minutes left."),
        (f"{PASTA} / Pause the timer / Resume the timer", "Your pasta timer has 8 minutes left."),
        (f"{PASTA} / Add a minute / Restart the timer", "Your pasta timer has 8 minutes left."),
        (f"{PASTA} / {EGGS} / Cancel the timer", "Which one: your egg timer or your pasta timer?"),
        (
            f"{PASTA} / {EGGS} / Cancel the timer / The pasta one",
            "I've cancelled your pasta timer.",
        ),
        (f"{PASTA} / {EGGS} / Cancel the timer / Both", "your egg timer and your pasta timer."),
        (f"{PASTA} / {EGGS} / Cancel the last one", "I've cancelled your egg timer."),
        (f"{PASTA} / Cancel the rice timer", "No timer or reminder like that is set."),
        (
            f"{PASTA} / Cancel the timer / Undo that / How long is left?",
            "pasta timer has 8 minutes",
        ),
        (f"{PASTA} / Show my alarms", "You have no alarms."),
        ("Wake me at 7 every day / Don't wake me on Friday", "I'll skip your 7:00 AM alarm"),
        ("Wake me at 7 every day / Move my alarm to 6:30", "every day at 6:30 AM"),
        ("Set an alarm for 7 am / Make my alarm half an hour later", "Your alarm is at 7:30 AM"),
        (
            "Set alarms for 7 am and 7 pm / Cancel my alarm / 7 p.m.",
            "I've cancelled your 7:00 PM alarm.",
        ),
        (
            "Remind me in 3 days to call Sam / What reminders do I have today?",
            "no reminders today.",
        ),
        ("Wake me at 7 / Wake me at 8 instead", "Your alarm is at 8:00 AM"),
        ("Wake me at 7 / Five more minutes", "Nothing has rung lately."),
        ("Remind me on our wedding day at 9 to call", "When?"),
        ("Remind me on 3/5 at 9 am to call", "When?"),
        ("Remind me on 3-5 at 9 am to call", "When?"),
        ("Remind me at 9 am on 1/2 to call", "When?"),
        ("Remind me about the dentist 3/5/2027 at 9 am", "When?"),
        ("Remind me to call on 3/5 at 9 am / In 3 days at 9 am", "at 9:00 AM on "),
        ("Remind me at 5 pm, no, in 2 days to call", "remind you to call at 5:00 PM on "),
        ("Remind me at 9 am to buy a 5/16 bit", "to buy a 5/16 bit at 9:00 AM to"),
        ("Set a timer for 1 1/2 hours", "Your 1 hour 30 minute timer"),
        ("Set a timer for \u00be hour", "Your 45 minute timer"),
        ("Timer for 5 minutes and another for 10 minutes", "set. Your 10 minute timer is set."),
        *((f"Set a timer for {each}", "For how long?") for each in ("0 minutes", "0", "0 hours")),
        ("Set a timer for 400 days", "For how long?"),
        (
            "I need a reminder, um, to give 5 ml to Tom and 5 ml to Ann, at 6 pm, if you would",
            "to give 5 ml to Tom and 5 ml to Ann",
        ),
        ("Set a timer for 5 minutes called Zoë's Tea", "Your Zoë's Tea timer"),
        ("Snooze", "Nothing has rung lately."),
    ],
)
def test_talk_about_timers(fresh, talk, reply):
    assert reply in fresh.reply(*talk.split(" / "))


def test_one_of_two_equal_timers_can_be_cancelled(fresh):
    five = "Set a five minute timer"

    fresh.reply(five, five, "Cancel the five minute timer", "The first one")

    assert len(fresh.timers.all()) == 1


@pytest.mark.parametrize(("answer", "left"), [("Yes", 0), ("No", 2), ("What time is it?", 2)])
def test_everything_is_cancelled_only_after_a_yes(fresh, answer, left):
    fresh.reply(PASTA, "Remind me at 4 pm to go", "Cancel everything", answer)

    assert len(fresh.timers.all()) == left


def test_an_answer_to_a_question_takes_no_other_timer_back(fresh):
    fresh.reply(PASTA, "Remind me on Friday to go", "Pardon?", "No, at 4")

    assert [timer.kind for timer in fresh.timers.all()] == ["timer", "reminder"]


@pytest.mark.parametrize("order", ["Turn off the alarm", "Turn it off"])
def test_turning_off_a_ringing_alarm_keeps_its_other_days(fresh, order):
    fresh.reply("Wake me at 7 every day")
    fresh.timers.note(lambda stored: stored.ringing.append(Ring(timer=stored.timers[0])))

    assert fresh.reply(order) == "All right."
    assert (fresh.ringing.now, len(fresh.timers.all())) == ([], 1)
    fresh.reply("Snooze for 5 minutes")
    assert any(290 < fresh.timers.seconds_left(each) <= 300 for each in fresh.timers.all())
    assert len(fresh.timers.all()) == 2


def test_timers_of_the_first_format_are_carried_over_once(tmp_path):
    old = [
        {"id": "a", "due": 4e9, "seconds": 60, "label": "tea", "reminder": ""},
        {"id": "b", "due": 5e9, "seconds": None, "label": "", "reminder": ""},
        {"id": "c", "due": 6e9, "seconds": 9, "label": "", "reminder": "to go"},
    ]
    (tmp_path / "timers.v1.json").write_text(json.dumps({"version": 1, "timers": old}))

    assert len(Timers(tmp_path, Clock(), dry_run=True).all()) == 3
    assert [each.name for each in tmp_path.glob("timers*")] == ["timers.v1.json"]
    assert [timer.kind for timer in Timers(tmp_path, Clock()).all()] == [
        "timer",
        "alarm",
        "reminder",
    ]
    [file] = tmp_path.glob("timers*")
    stored = json.loads(file.read_text())
    assert (file.name, stored["version"]) == ("timers.v2.json", 2)
    assert [{key: new[key] for key in old[0]} for new in stored["timers"]] == old


TIMES = """7|7:05|seven fifteen|half past eight|quarter to nine|twenty past four pm|noon|17:45\
|9 on the third of May|10 next Monday|8 every morning|3 p.m. on May 21st"""
LENGTHS = "30 seconds|1 hour 30|two and a half minutes|half an hour|a quarter of an hour"


@pytest.mark.parametrize(
    ("frame", "times"),
    [
        ("Set an alarm for {}", TIMES),
        ("Can you set my gym alarm for {} please", TIMES),
        ("Remind me to take 2 pills at {}", TIMES),
        ("Set a reminder for {} to leave", TIMES),
        ("Set a timer for {}", LENGTHS),
        ("{} timer", LENGTHS),
        ("Remind me in {} to stir", LENGTHS),
    ],
    ids=lambda each: each[:20],
)
def test_the_words_around_a_time_take_nothing_from_it(planning, frame, times):
    for time in times.split("|"):
        [(_, given)] = planning.calls(frame.format(time))

        read, said = time_words(given["when"]), time_words(time)
        assert (read.seconds or read) == (said.seconds or said), given
