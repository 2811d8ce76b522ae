"""The cases that may be tuned on. The package ships only those that are held out."""

from pathlib import Path

from hey_reachy.evaluation.cases import OURS, built_in_cases

TUNING = Path(__file__).parent


def cases_named(name):
    return built_in_cases(name, TUNING if name.endswith("tuning") else OURS)
