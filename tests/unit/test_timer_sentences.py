from datetime import datetime, timedelta

import pytest

from hey_reachy.features.timers.skills import TimerSkills
from hey_reachy.features.timers.store import Timers
from hey_reachy.language.moments import moment_in
from hey_reachy.skills.plan import Ask, Say, Talk
from tests.support.planning import Planning, Said

NOW = datetime(2026, 3, 4, 14, 10)  # a Wednesday


@pytest.fixture(scope="module")
def planning(tmp_path_factory):
    planning = Planning(tmp_path_factory.mktemp("timers"))
    planning.facts.add("The keys are in the hall")
    return planning


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("ten minutes", 600),
        ("90 sec", 90),
        ("half an hour", 1800),
        ("an hour and a half", 5400),
        ("two and a half minutes", 150),
        ("1 hour and 20 minutes", 4800),
        ("in a quarter of an hour", 900),
        ("1.5 hours", 5400),
    ],
)
def test_lengths(words, seconds):
    moment = moment_in(words, NOW)

    assert (moment.seconds, moment.at) == (seconds, NOW + timedelta(seconds=seconds))


@pytest.mark.parametrize(
    ("words", "at"),
    [
        ("at 7", "04 19:00"),
        ("7:30 a.m.", "05 07:30"),
        ("at seven thirty", "04 19:30"),
        ("3.15pm", "04 15:15"),
        ("quarter to six tomorrow morning", "05 05:45"),
        ("tomorrow at 3", "05 15:00"),
        ("at 14:05", "05 14:05"),
        ("noon", "05 12:00"),
        ("midnight", "05 00:00"),
        ("tonight at 11", "04 23:00"),
        ("on Monday at 9", "09 09:00"),
        ("on the 5th at 9 am", "05 09:00"),
        ("in 2 days at 9 am", "06 09:00"),
        ("at 200", None),
        ("at 25:00", None),
        ("today at 9 am", None),
        ("0 minutes", None),
        ("9999 days", None),
    ],
)
def test_times_of_day(words, at):
    moment = moment_in(words, NOW)

    assert (moment and f"{moment.at:%d %H:%M}") == at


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
        ("Set the timer to 1 hour 30", "set_timer", ["1 hour 30"]),
        ("Set a 7:30 alarm for tomorrow", "set_timer", ["7 30 for tomorrow"]),
        ("Timer for 10", "set_timer", ["10 minutes"]),
        ("Remind me at 8 to say good night", "set_timer", ["at 8", "to say good night"]),
        ("Remember that your name is Reachy", "remember", ["your name is Reachy"]),
        ("How much time is left?", "list_timers", []),
        ("what timers do I have", "list_timers", ["timers"]),
        ("Cancel the pasta timer.", "cancel_timer", ["the pasta timer"]),
        ("Remember that my keys are in the hall.", "remember", ["my keys are in the hall"]),
        ("forget about the keys", "forget", ["the keys"]),
        ("What do you remember about me?", "recall", []),
        ("Switch to lab partner.", "switch_profile", ["lab_partner"]),
    ],
)
def test_plain_requests(planning, said, tool, arguments):
    [(name, given)] = planning.calls(said)

    assert (name, list(given.values()), planning.plan(said).stage) == (tool, arguments, "sentences")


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
        "Pause the 10 minute timer.",
        "Change my 7 am alarm to 8 am.",
        "Set the burglar alarm tonight.",
        "Add 5 minutes to the timer.",
        "Stop talking about the timer.",
        "Can you remember my birthday?",
        "Set my profile picture.",
    ],
)
def test_what_no_sentence_takes_for_a_call(planning, said):
    assert not any(match.reflex.tool for match in planning.sentences.matches(said) or ())


def test_a_missing_time_is_asked_for_and_only_a_time_answers(planning):
    def question(said):
        [step] = planning.plan(said).steps
        return step.question if isinstance(step, Ask) else step

    assert question("Set a timer, please.") == "For how long?"
    assert question("Remind me to book a table for 4.") == "When?"
    assert question("Remind me to stretch every 30 minutes.") == Say(
        "Sorry, I can only set one that rings once."
    )
    assert planning.calls("Set a timer, please.", "Ten.") == [("set_timer", {"when": "10 minutes"})]
    assert planning.calls("Set an alarm.", "7:30.") == [("set_timer", {"when": "7 30"})]
    assert planning.calls("Remind me to call Sam.", "At five.") == [
        ("set_timer", {"reminder": "to call Sam", "when": "at 5"})
    ]
    assert planning.calls("Set an alarm.", "What's the weather tomorrow?") == []


def test_a_correction_replaces_the_timer(planning):
    assert planning.calls("Set a timer for five minutes.", "I mean ten.") == [
        ("cancel_timer", {"which": "the last one"}),
        ("set_timer", {"when": "10 minutes"}),
    ]


@pytest.mark.parametrize(
    ("first", "correction", "at"),
    [
        ("Set an alarm for 7 am tomorrow.", "No, 7:30.", "05 07:30"),
        ("Wake me at 6.", "I mean 7.", "05 07:00"),
        ("Set an alarm for 7 am.", "No, pm.", "04 19:00"),
        ("Set an alarm for 7 am tomorrow.", "No, Friday.", "06 07:00"),
    ],
)
def test_a_correction_keeps_the_rest_of_the_time(planning, first, correction, at):
    [_, (_, given)] = planning.calls(first, correction)

    assert f"{moment_in(given['when'], NOW).at:%d %H:%M}" == at


@pytest.mark.parametrize(
    "said",
    [
        "Remind me next month at 9 am to pay rent.",
        "Remind me in two weeks at 9 am to pay rent.",
        "Set a timer for 0 minutes.",
    ],
)
def test_half_a_time_sets_nothing(planning, said):
    steps = planning.plan(said).steps

    assert not any(
        "when" in getattr(step, "call", step).arguments
        for step in steps
        if not isinstance(step, Say | Talk)
    )


@pytest.mark.parametrize(
    "said", ["Add two minutes to the pasta timer", "Remind me at six to call Sam, oh, never mind."]
)
def test_no_timer_is_set_for_what_was_not_asked(planning, said):
    [step] = planning.plan(said).steps

    assert isinstance(step, Say)


def test_a_day_that_a_deed_is_for_does_not_count(tmp_path):
    Said(TimerSkills(timers := Timers(tmp_path))).set_timer("at 9", reminder="to pack for Friday")

    assert timers.seconds_left(timers.all()[0]) <= 13 * 3600


def test_a_day_among_a_reminders_words_counts(tmp_path):
    assert " tomorrow." in Said(TimerSkills(Timers(tmp_path))).set_timer(
        "at 11:59 pm", reminder="about tomorrow's show"
    )


def test_cancelling_takes_only_what_was_meant(tmp_path):
    tools = Said(TimerSkills(timers := Timers(tmp_path)))
    tools.set_timer("10 minutes", label="pasta")
    tools.set_timer("5 minutes")
    tools.set_timer("15 minutes")
    tools.set_timer("2 hours", reminder="to call my mum")

    assert tools.cancel_timer("the timer").startswith("Say which")
    assert tools.cancel_timer("the egg timer").startswith("No timer")
    assert tools.cancel_timer("the 5 minute timer") == "I've cancelled your 5 minute timer."
    tools.cancel_timer("all timers")
    assert [timer.reminder for timer in timers.all()] == ["to call my mum"]
    assert tools.cancel_timer("the timer").startswith("No timer")
    tools.set_timer("7 am")
    tools.set_timer("8 am")
    assert tools.cancel_timer("my alarm").startswith("Say which")
    assert tools.cancel_timer("my 8 am alarm") == "I've cancelled your 8:00 AM alarm."


@pytest.mark.parametrize(
    ("words", "at"),
    [
        ("at 7 tomorrow morning", "03-04 07:00"),
        ("tonight at 2", "03-04 02:00"),
        ("tonight at 8", "03-04 20:00"),
        ("on Wednesday at 9", "03-04 09:00"),
        ("next Wednesday at 9", "03-11 09:00"),
        ("on the third of May at 9", "05-03 09:00"),
        ("at 9 on the twenty second of May", "05-22 09:00"),
        ("May second at nine", "05-02 09:00"),
        ("on the twelfth at noon", "03-12 12:00"),
    ],
)
def test_days_as_they_are_meant_just_after_midnight(words, at):
    assert f"{moment_in(words, NOW.replace(hour=0, minute=30)).at:%m-%d %H:%M}" == at


def test_a_date_in_words_sets_a_reminder(planning):
    [(tool, given)] = planning.calls("remind me on the third of May at 9 to pay the rent")

    assert (tool, given["reminder"]) == ("set_timer", "to pay the rent")
    assert f"{moment_in(given['when'], NOW).at:%m-%d %H:%M}" == "05-03 09:00"


def test_only_the_kind_and_the_day_that_were_asked_for_are_listed(tmp_path):
    planning = Planning(tmp_path)
    planning.reply("set a pasta timer for 10 days")
    planning.reply("remind me in 3 days to call Sam")

    assert planning.reply("show my alarms") == "You have no alarms."
    assert planning.reply("list my reminders").startswith("Your reminder to call Sam has")
    assert planning.reply("what reminders do I have today") == "You have no reminders today."
