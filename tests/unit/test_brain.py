import pytest

from hey_reachy.pipeline.models.ollama_models import size_in
from hey_reachy.pipeline.understanding.situation import Turn
from hey_reachy.pipeline.wake.history import History


@pytest.mark.parametrize(
    ("name", "size"),
    [("qwen3:1.7b", 1.7e9), ("qwen3:30b-a3b", 30e9), ("SmolLM2-360M", 360e6), ("gpt-4o", 0)],
)
def test_a_models_size_is_read_from_its_name(name, size):
    assert size_in(name) == size


def test_history_is_bounded_expires_and_survives_being_cut_short(tmp_path):
    history = History(tmp_path / "history.json", 300, 5)
    for number in range(9):
        history.add(Turn(f"request {number}", (), "Yes."))
    assert [turn.request for turn in history.recent()] == ["request 7", "request 8"]

    whole = history.file.read_bytes()
    for length in (0, len(whole) // 2):
        history.file.write_bytes(whole[:length])
        assert history.recent() == []

    history.file.write_bytes(whole)
    assert History(history.file, 0, 5).recent() == []
    assert not history.file.exists()
