import json
import re
import time

from tests.support.browser import link_in, press, visit
from tests.support.processes import wait_for
from tests.support.product import tools_of
from tests.support.scripted_model import calls


def test_the_right_fact_of_a_thousand_reaches_the_model_after_the_prefix(product, model):
    texts = [f"Box {number} in the attic holds {number * 7} screws" for number in range(999)]
    facts = [
        {"id": f"m_{number}_aaaaaa", "text": text, "createdAt": 1000 - number}
        for number, text in enumerate([*texts, "My sister is called Wanda"])
    ]
    product.write("data/memory.v1.json", json.dumps({"version": 1, "facts": facts}))

    _, kept, _, forgot, _ = product.wakes(
        "What's my sister's name?",
        "Remember that I like jazz.",
        "Which music do I like?",
        "Forget that my sister is called Wanda.",
        "What's my sister's name?",
        SESSION_MEMORY=0,
    )

    first, second, third = (chat["messages"][-1]["content"] for chat in model.chats)
    assert ("Wanda" in first, "screws" in first, "jazz" in second) == (True, False, True)
    assert "Wanda" not in third
    assert len({json.dumps([chat["messages"][0], chat["tools"][:12]]) for chat in model.chats}) == 1
    assert (tools_of(kept), tools_of(forgot), kept["model_calls"]) == (["remember"], ["forget"], 0)
    stored = product.stored("memory.v1.json")["facts"]
    assert (len(stored), stored[0]["text"]) == (1000, "I like jazz")
    assert re.fullmatch(r"m_\d{13}_[a-z0-9]{6}", stored[0]["id"])


def test_a_small_model_is_spared_a_plain_answer_and_shown_no_stray_fact(product, model):
    requests = ("Where are my keys?", "What is jazz?", "What's my brother's name?")
    facts = ("my keys are in the hall", "I like jazz", "my sister is called Wanda")

    *_, looked, keys, _, _ = product.wakes(
        *(f"Remember that {fact}." for fact in facts),
        "What do you see in the hall?",
        *requests,
        TOOL_CALLING="constrained",
        SESSION_MEMORY=0,
    )

    assert tools_of(looked) == ["look_and_describe"]
    assert (keys["reply"], keys["model_calls"]) == ("You told me: your keys are in the hall.", 0)
    assert "What is jazz?" in model.chats[0]["messages"][-1]["content"]
    assert "Wanda" not in json.dumps(list(model.chats))


def test_a_timer_rings_and_so_does_one_that_came_due_during_a_kill(product, model):
    running = product.start()
    assert running.ask("Set a timer.")["reply"] == "For how long?"
    assert running.ask("Two seconds.")["reply"] == "Your 2 second timer is set."
    rang = running.next_wake()
    assert (rang["source"], rang["reply"]) == ("timer", "Your 2 second timer is done.")
    wait_for(lambda: not product.stored("timers.v2.json")["timers"])
    running.ask("Stop")
    running.ask("Set a timer for an hour.")
    running.ask("Remind me in 5 seconds to feed my fish.")

    running.process.kill()
    time.sleep(5)
    running = product.start()

    assert running.next_wake()["reply"] == "This is your reminder to feed your fish."
    assert running.ask("How long is left?")["reply"].startswith("Your 1 hour timer has")
    assert not model.chats


def test_facts_that_may_clash_both_stay_and_the_newer_is_told_first(product):
    said = [f"Remember that my keys are in the {place}" for place in ("hall", "car")]

    *_, asked, _, told = product.wakes(
        *said, "No", "Where are my keys?", TOOL_CALLING="constrained"
    )

    assert asked["reply"].endswith("your keys are in the hall. Shall I forget that?")
    assert told["reply"].endswith("in the car, and earlier: your keys are in the hall.")


def test_a_fact_from_the_page_corrects_an_old_one_and_can_be_edited(product, page):
    running = product.start("--ui")
    running.ask("Remember that the wifi password is tulip42")
    page.goto(link_in(running))
    visit(page, "Memory")

    page.get_by_label("Fact", exact=True).fill("The wifi password is maple77")
    press(page, "Remember")
    press(page, "Edit: The wifi password is maple77")
    page.get_by_label("Its new words").fill("The wifi password is maple78")
    press(page, "Save")

    texts = ["The wifi password is maple78"]
    wait_for(lambda: [each["text"] for each in product.stored("memory.v1.json")["facts"]] == texts)


def test_a_dry_run_stores_nothing(product):
    requests = ("remember that I like jazz", "set a timer for 5 minutes", "use the pirate profile")

    wakes = product.wakes(*requests, flags=["--dry-run"])

    assert [wake["tools"][0]["ok"] for wake in wakes] == [True] * 3
    assert not list((product.folder / "data").rglob("*.json"))


def test_a_list_outlasts_a_kill_and_is_part_of_the_briefing(product):
    running = product.start()
    running.ask("Add milk and eggs to the shopping list")
    running.process.kill()

    briefing, again = product.wakes("Good morning", "Say that again")

    assert briefing["reply"].endswith("reminders today. Your shopping list has milk and eggs.")
    assert (again["reply"], briefing["model_calls"]) == (briefing["reply"], 0)
    assert product.stored("lists.v1.json")["version"] == 1


def test_an_owners_tool_takes_the_place_of_a_built_in_one(product):
    product.write(
        "tools/dice.py",
        '''
        from strands import tool

        @tool
        def roll_dice() -> str:
            """Roll the dice."""
            return "A lucky seven."
        ''',
    )

    rolled, abilities = product.wakes("Roll the dice", "What can you do?")

    assert rolled["reply"] == "A lucky seven."
    assert abilities["reply"].endswith("these tools: roll dice.")


def test_a_question_from_a_tool_is_answered_in_the_next_wake(product, model):
    product.wakes("Set a tea timer for an hour", "Set a rice timer for 2 hours", "Cancel the timer")

    [wake] = product.wakes("The rice one")

    assert (wake["reply"], len(model.chats)) == ("I've cancelled your rice timer.", 0)


def test_a_models_call_that_needs_an_answer_ends_in_the_question(product, model):
    model.script(calls("set_timer", when="tomorrow", reminder="to feed the cat"))

    asked, done = product.wakes("Sort out a reminder so the cat gets fed", "At noon", REFLEXES=0)

    # In the small hours, "tomorrow" is the day that is about to begin.
    assert asked["reply"] in ("At what time tomorrow?", "At what time today?")
    assert len(model.chats) == 1
    assert done["reply"].startswith("I'll remind you to feed the cat at 12:00 PM")


def test_every_profile_can_remember(product):
    [wake] = product.wakes("Remember that I like jazz", flags=["--profile", "bedtime"])

    assert tools_of(wake) == ["remember"]
