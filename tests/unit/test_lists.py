import json

import pytest

from tests.support.planning import Planning


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Planning(tmp_path_factory.mktemp("lists"))


@pytest.fixture
def planning(shared):
    (shared.folder / "lists.v1.json").unlink(missing_ok=True)
    shared.reply("Add oat milk, goat milk, and fish and chips to my shopping list.")
    return shared


def test_several_items_in_one_breath_and_none_twice(planning):
    said = planning.reply("put some eggs and Oat Milk on the grocery list")

    assert said == "I've added eggs to your shopping list. Your shopping list has Oat Milk already."
    assert planning.reply("What's on my shopping list?") == (
        "Your shopping list has oat milk, goat milk, fish and chips and eggs."
    )


def test_a_job_stays_whole_and_lists_stay_apart(planning):
    planning.reply("add wash and dry my shirts to the to-do list")
    planning.reply("take the fish and chips off the list")
    planning.reply("tick oat milk off the shopping list")

    assert planning.reply("read my lists") == (
        "Your shopping list has goat milk. Your to-do list has wash and dry your shirts."
    )


def test_nothing_is_removed_in_doubt(planning):
    assert planning.reply("remove milk from the list").startswith("Which one: oat milk")
    assert planning.reply("remove jam from the list") == "I can't find jam on the list."
    assert "oat milk, goat milk" in planning.reply("what do we need to buy")


def test_a_list_is_cleared_only_after_a_yes(planning):
    assert planning.reply("clear my shopping list") == "Shall I clear your shopping list?"
    assert "oat milk" in planning.reply("clear my shopping list", "no", "read the shopping list")
    assert planning.reply("clear my shopping list", "yes") == "I've cleared your shopping list."
    assert planning.reply("read the shopping list") == "Your shopping list is empty."


def texts(planning, name="shopping"):
    return [item.text for item in planning.lists.items(name)]


@pytest.mark.parametrize(
    "pair",
    [("C++ book", "C# book"), ("$5 card", "£5 card"), ("🍎 juice", "🍊 juice"), ("½ lb", "One lb")],
)
def test_items_that_look_alike_both_stay_as_they_were_said(planning, pair):
    planning.reply(*(f"add {each} to the gift list" for each in pair))
    assert texts(planning, "gift") == [*pair]

    planning.reply(*[f"take {pair[1]} off the gift list, please"] * 2)
    assert texts(planning, "gift") == [pair[0]]


def test_undo_takes_back_only_the_last_change_whoever_made_it(planning):
    planning.reply("add Mac and Cheese to the party list")
    for typed in ("🍎", "🍊"):
        planning.lists.add("party", [typed])

    assert planning.reply("undo that") == "I've taken 🍊 off your party list again."
    assert texts(planning, "party") == ["Mac and Cheese", "🍎"]


def test_undo_puts_an_item_back_in_its_place_and_keeps_what_came_since(planning):
    planning.reply("take the goat milk off the list")
    stored = json.loads((file := planning.folder / "lists.v1.json").read_text())
    stored["lists"]["shopping"].append({"text": "jam"})  # as another program might
    file.write_text(json.dumps(stored))

    planning.reply("undo that")

    assert texts(planning) == ["oat milk", "goat milk", "fish and chips", "jam"]


@pytest.mark.parametrize(
    "words",
    [
        "Don't add milk to the list",
        "I put milk on the list",
        "Did anyone add milk to the list?",
        "Add milk to the list, no, never mind",
        "Add Tom to my contact list",
    ],
)
def test_what_changes_no_list(planning, words):
    assert {name for name, _ in planning.calls(words)} <= {"read_list"}
