import pytest

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import Ready
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.parts import Parts
from hey_reachy.core.settings import AllSettings
from tests.support.processes import wait_for


def test_parts_close_in_reverse_and_a_subscriber_misses_nothing():
    closed = []

    with Lifetime() as life:
        life.on_close(lambda: closed.append("first"))
        life.subscribe(lambda event: closed.append(event.name))
        life.on_close(lambda: life.publish(Ready()))

    assert closed == ["ready", "first"]


@pytest.mark.parametrize("error", [Unavailable("It is unplugged."), ZeroDivisionError()])
def test_a_loop_that_fails_is_named_once_and_starts_again(caplog, error):
    calls = []

    def step():
        calls.append(step)
        if len(calls) < 4:
            raise error
        return 3600

    with Lifetime() as life:
        life.repeat("The loop", step, retry_seconds=0)
        assert not calls
        life.announce_ready()
        wait_for(lambda: len(calls) == 4)

    assert [record.getMessage()[:8] for record in caplog.records] == ["The loop"]


def test_what_must_stop_at_once_does_not_wait_for_a_later_feature_to_close():
    order = []

    with Lifetime() as life:
        life.on_stop(lambda: order.append("lie down"))
        life.on_close(lambda: order.append("broker"))

    assert order == ["lie down", "broker"]


def test_a_feature_that_is_listed_too_early_is_named():
    class Early:
        def __init__(self, life: Lifetime):
            self.life = life

    with pytest.raises(LookupError, match=r"Early.* needs .*Lifetime"):
        Parts(AllSettings([])).start(Early)
