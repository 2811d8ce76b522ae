import pytest

from hey_reachy.features.ears.end_of_speech import SpeechTracker, pause_needed


def test_a_click_is_not_speech_and_a_far_voice_does_not_prolong_it():
    tracker = SpeechTracker()
    for frames, probability, power in [(1, 0.9, 1), (9, 0, 0), (20, 0.9, 1), (70, 0.9, 0.001)]:
        for _ in range(frames):
            tracker.feed(0.05, probability, power)

    assert tracker.began == pytest.approx(0.5)
    assert 1.5 <= tracker.ended < 2


@pytest.mark.parametrize(
    ("words", "unfinished"),
    [("Nod and", True), ("What is the.", True), ("Look, um...", True), ("What time is it?", False)],
)
def test_an_unfinished_sentence_earns_a_longer_pause(words, unfinished):
    assert (pause_needed(words, 0.6) > 0.6) == unfinished
