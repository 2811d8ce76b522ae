"""What the body's skills did."""

from hey_reachy.language.locale import result_words
from hey_reachy.skills.result import Motion, Result


class Gesture(Motion):
    name: str
    times: int = 1

    @property
    def text(self) -> str:
        times = result_words("once" if self.times == 1 else "times", count=self.times)
        return result_words(self.name, times=times)


class BodyTurned(Motion):
    degrees: int


class HeadMoved(Motion):
    pitch: int
    roll: int
    yaw: int


class Tracking(Result):
    enabled: bool
    waits: bool
    """For the end of the quiet hours."""

    @property
    def text(self) -> str:
        key = "tracking_later" if self.waits else "tracking" if self.enabled else "not_tracking"
        return result_words(key)
