from collections import Counter

import pytest
from strands.tools.tools import PythonAgentTool

from hey_reachy.pipeline.wake.replies import honest_part
from hey_reachy.skills.schema import parameters_of
from hey_reachy.skills.skill import Skill, SkillWords
from hey_reachy.words.locale import skill_tables
from hey_reachy.words.mishearings import repair_slips


@pytest.mark.parametrize(
    ("name", "about", "effect"),
    [
        ("check_email", "Check the inbox for new emails.", "reads"),
        ("tyre_pressure", "Report the air pressure in the car's tyres.", "reads"),
        ("get_weather", "Get the weather for a place.", "reads"),
        ("needs_water", "Tell whether a plant needs water.", "reads"),
        ("print_progress", "Progress of the current print.", "reads"),
        ("water_level", "Returns the tank's level.", "reads"),
        ("house__GetLiveContext", "Provides the current state of devices.", "reads"),
        ("feed_cat", "Give the cat its dinner.", "changes"),
        ("show_message", "Show a message on the display.", "changes"),
        ("set_level", "Set the level.", "changes"),
        ("reset_score", "Puts the score back to zero.", "changes"),
        ("delete_history", "The history is erased.", "changes"),
        ("tidy", "Find and delete the old files.", "changes"),
        ("flight", "Check in for my next flight.", "changes"),
        ("kettle", "Kettle control.", "changes"),
        ("frobnicate", "", "changes"),
    ],
)
def test_in_doubt_a_tool_is_taken_to_change_something(name, about, effect):
    spec = {"name": name, "description": about, "inputSchema": {"json": {}}}

    assert Skill(PythonAgentTool(name, spec, print), origin="a file").effect == effect


def test_types_are_read_through_references_and_alternatives():
    found = parameters_of(
        {
            "$defs": {"Mode": {"enum": ["a", "b"]}, "Loop": {"$ref": "#/$defs/Loop"}},
            "properties": {
                "mode": {"$ref": "#/$defs/Mode"},
                "size": {"anyOf": [{"type": "null"}, {"type": "integer"}]},
                "loop": {"$ref": "#/$defs/Loop"},
                "anything": True,
            },
        }
    )

    assert (found["mode"].choices, found["size"].kind) == (("a", "b"), "integer")
    assert found["loop"].kind == found["anything"].kind == "string"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("I've cancelled your reminder.", ""),
        ("Sure. I'll change my tone.", "Sure."),
        ("I'm a text-based AI. Boil it for 7 minutes.", "Boil it for 7 minutes."),
        ("I've heard that owls hunt at night.", "I've heard that owls hunt at night."),
    ],
)
def test_a_model_claims_no_deed_and_is_no_chatbot(written, said):
    assert honest_part(written, has_acted=False) == said


def test_mishearings_are_repaired_only_where_a_command_stands():
    assert repair_slips("not for times than look up") == "nod four times then look up"
    assert repair_slips("once, not twice") == "once, not twice"


def test_no_two_features_use_one_name_for_their_words():
    tables = skill_tables()

    for part in ("results", "words"):
        names = Counter(name for table in tables for name in table.get(part, ()))
        assert [name for name, count in names.items() if count > 1] == []


def test_a_skill_gives_way_to_a_tool_whose_name_spells_its_number():
    spec = {"name": "game", "description": "", "inputSchema": {"json": {}}}
    words = SkillWords(gives_way_to="20 questions")

    assert Skill(PythonAgentTool("game", spec, print), words=words).gives_way_to("twenty_questions")
