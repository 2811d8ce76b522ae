import pytest

from tests.support.planning import Planning


@pytest.fixture
def planning(tmp_path):
    made = Planning(tmp_path)
    made.reply("Add oat milk, goat milk, and fish and chips to my shopping list.")
    return made


def test_several_items_in_one_breath_and_none_twice(planning):
    planning.reply("put some eggs and Oat Milk on the grocery list")

    assert planning.reply("What's on my shopping list?") == (
        "Your shopping list has goat milk, fish and chips, eggs and Oat Milk."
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
    assert planning.calls("clear my shopping list") == []
    assert planning.calls("clear my shopping list", "no") == []
    assert planning.reply("clear my shopping list", "yes") == "I've cleared your shopping list."
    assert planning.reply("read the shopping list") == "Your shopping list is empty."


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
