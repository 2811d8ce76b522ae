"""A dozen moves of our own, for when Pollen's library cannot be had.

They carry names from that library, so a request for one works with either.
"""

from hey_reachy.features.robot.moves import Move, Pose


def _pose(spread: float = 10, **head: float) -> Pose:
    """`spread` is how far both antennas lean outward: 0 is upright, 150 hangs down."""
    return Pose(right_antenna=-spread, left_antenna=spread, **head)


def _move(*steps: tuple[float, Pose]) -> Move:
    return Move.through(Pose(), *steps, (0.7, Pose()))


def builtin_moves() -> list[tuple[str, str, Move]]:
    """The name, description and move of each."""
    bounce = [(0.25, _pose(45, z=10, pitch=-12)), (0.25, _pose(0, z=-4, pitch=2))]
    sway = [(0.4, _pose(35, roll=14, z=6)), (0.4, _pose(5, roll=-14, z=6))]
    giggle = [(0.16, _pose(30, pitch=-16, z=5)), (0.16, _pose(15, pitch=-9))]
    tremble = [(0.12, _pose(115, x=-14, z=-14, yaw=side)) for side in (4, -4)]
    fume = [(0.2, _pose(75, x=10, pitch=12, yaw=side)) for side in (10, -10)]
    tall = _pose(0, z=12, pitch=-18)
    slumped = _pose(140, z=-16, pitch=22)
    startled = _pose(0, x=-12, z=12, pitch=-12)
    tilted = Pose(x=8, roll=18, right_antenna=-50, left_antenna=0)
    thinking = Pose(roll=-10, pitch=-14, yaw=25, right_antenna=0, left_antenna=45)
    yawn = _pose(60, z=8, pitch=-20)
    return [
        ("success1", "Something went well: a bounce of joy.", _move(*bounce * 3)),
        (
            "proud1",
            "Proud of a job well done.",
            _move((0.6, tall), (0.6, tall.shifted(yaw=20)), (0.8, tall.shifted(yaw=-20))),
        ),
        ("cheerful1", "Happy, swaying from side to side.", _move(*sway * 3)),
        ("laughing1", "Laughing at a joke.", _move((0.3, _pose(20, pitch=-10)), *giggle * 5)),
        (
            "welcoming1",
            "Greeting someone with a bow and a wave.",
            _move((0.6, _pose(50, pitch=18)), (0.5, _pose(0, z=8, pitch=-8)), *sway),
        ),
        (
            "sad1",
            "Sad at bad news.",
            _move((1.4, slumped), (0.9, slumped.shifted(yaw=12)), (1.1, slumped.shifted(yaw=-12))),
        ),
        ("surprised1", "Surprised by something sudden.", _move((0.25, startled), (1.0, startled))),
        ("curious1", "Curious, and leaning in.", _move((0.6, tilted), (1.2, tilted.shifted(x=5)))),
        ("thoughtful1", "Thinking it over.", _move((0.8, thinking), (1.4, thinking))),
        ("scared1", "Frightened, and shrinking back.", _move((0.4, tremble[0][1]), *tremble * 5)),
        ("irritated1", "Annoyed or angry.", _move((0.4, fume[0][1]), *fume * 3)),
        ("tired1", "Tired, and yawning.", _move((1.2, yawn), (0.5, yawn), (1.6, slumped))),
    ]
