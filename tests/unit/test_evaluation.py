import pytest

from hey_reachy.core.errors import UsageError
from hey_reachy.evaluation.cases import parse_cases
from tests.support.tuning import cases_named


def test_no_held_out_case_is_among_those_for_tuning():
    held_out, tuning = (
        {case.request for case in cases_named(name)} for name in ("held_out", "tuning")
    )

    assert (len(held_out), len(tuning), held_out & tuning) == (116, 229, set())


def test_a_wrong_case_is_named():
    with pytest.raises(UsageError, match="line 2"):
        parse_cases("Nod -> nod\nLook left -> move_head yaw>left", "mine.txt")


def test_no_held_out_tool_is_among_those_for_tuning():
    held_out, tuning = (
        {
            call.tool
            for case in cases_named(f"added_tools/{name}")
            for answer in case.answers
            for call in answer
        }
        for name in ("held_out", "tuning")
    )

    assert (len(held_out), len(tuning), held_out & tuning) == (24, 28, set())
