"""Reads where the head or the body should point, out of free wording."""

from collections.abc import Sequence

from hey_reachy.language.amounts import amounts_in, angle_in, degrees_in, has_angle
from hey_reachy.language.locale import phrases
from hey_reachy.language.wording import plain_words
from hey_reachy.skills.plan import Arguments, Wording

USUAL_DEGREES = {"pitch": 25, "yaw": 45, "roll": 20, "degrees": 90}
AWAY_DEGREES = 160


def head_pose(wording: Wording) -> Arguments | None:
    """None where nothing says which way. The last correction counts most, and the context least."""
    attempts = _newest_first(wording)
    if flipped := _other_way(wording, attempts[0]):
        return flipped
    said, amount = [word for each in attempts for word in each], _amount(attempts)
    side, down = (
        next(filter(None, map(_side, attempts)), 0),
        next(filter(None, map(_down, attempts)), 0),
    )
    brief = amounts_in(phrases("small_words").removed_from(amount))
    named = {each.before: each.value for each in brief if each.before in USUAL_DEGREES}
    if named and not (side or down):
        return named
    if not (side or down):
        if phrases("front").found_in(said):
            return _duration(wording)
        around = plain_words(wording.context)
        side, down = _side(around), _down(around)
    if phrases("tilt").found_in(said) and (side or not down):
        signs = {"roll": -(side or -1)}
    elif side or down:
        signs = {"pitch": down, "yaw": side}
    else:
        return None
    # "Ten degrees down and twenty to the right" has an angle for each.
    cut = phrases("bare_joins").index_in(amount)
    parts = [] if phrases("and_a_half").length_at(amount, cut) else [amount[:cut], amount[cut:]]
    own = {"pitch": filter(_down, parts), "yaw": filter(_side, parts), "roll": iter(())}
    return _duration(wording) | {
        axis: angle_in(next(filter(has_angle, own[axis]), amount), sign * USUAL_DEGREES[axis])
        for axis, sign in signs.items()
        if sign
    }


def body_pose(wording: Wording) -> Arguments | None:
    attempts = _newest_first(wording)
    if flipped := _other_way(wording, attempts[0]):
        return flipped
    said, amount = [word for each in attempts for word in each], _amount(attempts)
    side = next(filter(None, map(_side, attempts)), 0)
    is_front = phrases("front").found_in(phrases("away").removed_from(said))
    if not (side or is_front):
        side = _side(plain_words(wording.context))
    if side or degrees_in(amount) is not None:
        degrees = angle_in(amount, USUAL_DEGREES["degrees"] * (side or 1))
    elif is_front or phrases("away").found_in(said):
        degrees = 0 if is_front else AWAY_DEGREES
    else:
        return None
    return {"degrees": degrees} | _duration(wording)


def _newest_first(wording: Wording) -> list[list[str]]:
    return [plain_words(each) for each in reversed(wording.attempts)]


def _amount(attempts: Sequence[list[str]]) -> list[str]:
    return next(filter(has_angle, attempts), [])


def _other_way(wording: Wording, words: Sequence[str]) -> Arguments:
    turned = {axis: -angle for axis, angle in wording.known.items() if axis in USUAL_DEGREES}
    return turned if phrases("the_other").found_in(words) else {}


def _side(words: Sequence[str]) -> int:
    """1 for the robot's left. The speaker faces it, so their left is its right."""
    words = phrases("no_side").removed_from(words)
    is_right = phrases("right").found_in(phrases("left").removed_from(words))
    side = phrases("left").found_in(words) - is_right
    return -side if phrases("speakers_side").found_in(words) else side


def _down(words: Sequence[str]) -> int:
    return phrases("down").found_in(words) - phrases("up").found_in(
        phrases("no_lift").removed_from(words)
    )


def _duration(wording: Wording) -> Arguments:
    found = amounts_in(plain_words(wording.context or wording.text))
    return next(({"duration": e.value} for e in found if e.unit in phrases("seconds")), {})
