import math

import pytest

from hey_reachy.devices.ears import direction


def test_a_voices_bearing_comes_from_the_array(monkeypatch):
    assert direction.VoiceDirection().bearing() is None
    monkeypatch.setattr(direction.AudioDoA, "get_DoA", lambda _: (math.pi / 6, True))
    assert direction.VoiceDirection().bearing() == pytest.approx(60)
