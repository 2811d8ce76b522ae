"""Finds a table or a column by a name that is nearly right."""

import difflib
import re
from collections.abc import Collection

from hey_reachy.core.installation import command
from hey_reachy.features.lake.database import LakeError

MOST_SUGGESTED = 12


def resolve(wanted: str, names: Collection[str], what: str) -> str:
    """Case and punctuation do not matter. An unknown name is refused with the nearest ones."""
    if wanted in names:
        return wanted
    if same := [name for name in names if _bare(name) == _bare(wanted)]:
        return same[0]
    if not names:
        raise LakeError(
            f"There is no {what} {wanted[:60]!r}. "
            f"Add one with {command('lake import FILE --table NAME')}."
        )
    which = f"The {what}s are" if len(names) <= MOST_SUGGESTED else "The nearest are"
    raise LakeError(
        f"There is no {what} {wanted[:60]!r}. {which}: {', '.join(nearest(wanted, names))}."
    )


def nearest(wanted: str, names: Collection[str]) -> list[str]:
    if len(names) <= MOST_SUGGESTED:
        return list(names)
    return difflib.get_close_matches(wanted[:100], names, MOST_SUGGESTED, cutoff=0)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
