"""Binds where the head or the body should point."""

from hey_reachy.language.amounts import angle_in
from hey_reachy.language.moments import time_words
from hey_reachy.language.wording import plain_words
from hey_reachy.skills.plan import Arguments
from hey_reachy.skills.wording import Wording

# Each way's axis, and its usual degrees.
HEAD = {
    "left": ("yaw", 45),
    "right": ("yaw", -45),
    "up": ("pitch", -25),
    "down": ("pitch", 25),
    "tilt_left": ("roll", -20),
    "tilt_right": ("roll", 20),
}
BODY = {"left": ("degrees", 90), "right": ("degrees", -90), "around": ("degrees", 160)}
LONGEST_SECONDS = 10.0


def pose_in(wording: Wording, ways: dict[str, tuple[str, int]]) -> Arguments | None:
    """None where nothing says which way."""
    pairs = [f"{one}_{other}" for one in ways for other in ways if ways[one][0] != ways[other][0]]
    way = wording.way(*ways, *pairs, "front", "opposite", "")
    amounts = [plain_words(each) for each in wording.take("amount")]
    before = {axis: wording.known[axis] for axis, _ in ways.values() if wording.known.get(axis)}
    if way == "opposite":
        usual = {axis: -degrees for axis, degrees in before.items()}
    elif way == "front":
        return {"degrees": 0} if ways is BODY else _duration(wording)
    elif way:
        usual = dict(ways[each] for each in ([way] if way in ways else way.split("_")))
    else:
        usual = before or ({"degrees": 90} if amounts and ways is BODY else {})
    if not way and before and wording.is_a_sequel:  # "a bit more"
        return {
            k: each + angle_in(amounts[-1] if amounts else [], each) for k, each in before.items()
        }
    # Of two ways, each has its own amount, or both share one.
    sizes = [*amounts[-len(usual) :], *amounts[-1:], [], []]
    pose = {axis: angle_in(size, usual[axis]) for axis, size in zip(usual, sizes, strict=False)}
    return pose | _duration(wording) if pose else None


def _duration(wording: Wording) -> Arguments:
    """A longer time is for later."""
    for value in (each for each in wording.unused if each.role == "time"):
        when = time_words(" ".join(plain_words(value.text)[1:]))
        if when and when.seconds and when.seconds <= LONGEST_SECONDS:
            wording.take("time")
            return {"duration": when.seconds}
    return {}
