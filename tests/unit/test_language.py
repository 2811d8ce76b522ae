import pytest

from hey_reachy.errors import UsageError
from hey_reachy.evaluation.cases import built_in_cases, parse_cases
from hey_reachy.language.arguments import move_arguments


@pytest.mark.parametrize(
    ("tool", "words", "arguments"),
    [
        ("nod", "bob your head twice, no wait, five times", {"times": 5}),
        ("move_head", "peer over to my left right now", {"yaw": -45}),
        ("move_head", "gaze at the kettle", None),
        ("move_head", "head right twelve degrees, I mean twenty", {"yaw": -20}),
        ("move_head", "five degrees up and thirty to the left", {"pitch": -5, "yaw": 30}),
        ("spin_body", "a quarter turn clockwise over 3 seconds", {"degrees": -90, "duration": 3}),
    ],
)
def test_arguments_in_free_wording(tool, words, arguments):
    assert move_arguments(tool, words) == arguments


def test_no_held_out_case_is_among_those_for_tuning():
    held_out, tuning = (
        {case.request for case in built_in_cases(name)} for name in ("held_out", "tuning")
    )

    assert (len(held_out), len(tuning), held_out & tuning) == (116, 229, set())


def test_a_wrong_case_is_named():
    with pytest.raises(UsageError, match="line 2"):
        parse_cases("Nod -> nod\nLook left -> move_head yaw>left", "mine.txt")
