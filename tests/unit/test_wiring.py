"""How parts start, close, and are built again."""

from unittest.mock import Mock

import pytest

from hey_reachy.abilities.timers.feature import the_timers
from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.events import Ready, SleepChanged
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.eyes.feature import the_camera, the_face_tracker
from hey_reachy.devices.voice.settings import VoiceSettings
from hey_reachy.wiring.app import Feature, Part
from tests.support.planning import assistant_in, default_settings
from tests.support.processes import wait_for


@pytest.fixture
def of(tmp_path):
    return lambda *parts: assistant_in(tmp_path, [Feature(parts)])


@pytest.fixture
def having(tmp_path):
    return lambda **given: default_settings(
        reachy_data_dir=tmp_path, reachy_models_dir=tmp_path, **given
    )


def test_parts_close_in_reverse_and_a_subscriber_misses_nothing(of):
    closed = []
    first = Part(lambda app: app.on_close(lambda: closed.append("first")))
    second = Part(lambda app: app.subscribe(lambda event: closed.append(event.name)))
    third = Part(lambda app: app.on_close(lambda: app.publish(Ready())))

    with of(first, second, third) as whole:
        whole.start()

    assert closed == ["ready", "first"]


@pytest.mark.parametrize("error", [Unavailable("It is unplugged."), ZeroDivisionError()])
def test_a_loop_that_fails_is_named_once_and_starts_again(of, caplog, error):
    calls = []

    def step():
        calls.append(step)
        if len(calls) < 4:
            raise error
        return 3600

    with of(Part(lambda app: app.repeat("The loop", step, retry_seconds=0))) as whole:
        whole.start()
        assert not calls
        whole.announce_ready()
        wait_for(lambda: len(calls) == 4)

    assert [record.getMessage()[:8] for record in caplog.records] == ["The loop"]


def test_what_must_stop_at_once_does_not_wait_for_a_later_part_to_close(of):
    order = []
    body = Part(lambda app: app.on_stop(lambda: order.append("lie down")))
    broker = Part(lambda app: app.on_close(lambda: order.append("broker")))

    with of(body, broker) as whole:
        whole.start()

    assert order == ["lie down", "broker"]


def test_a_change_builds_only_what_was_built_from_it(of, having):
    phrase = Part(lambda app: [app.settings(EarSettings).wake_phrase])
    user = Part(lambda app: [*phrase(app)])
    late_user = Part(lambda app: lambda: phrase(app))
    other = Part(lambda app: [app.settings(VoiceSettings)])

    with of(user, late_user, other) as whole:
        whole.start()
        app = whole.app
        kept = late_user(app), other(app)
        whole.change(having(wake_phrase="hello robot"))

        assert user(app) == late_user(app)() == ["hello robot"]
        assert late_user(app) is kept[0]
        assert other(app) is kept[1]


def test_after_a_change_that_fails_all_is_as_it_was(of, having):
    open_ones = []

    @Part
    def listener(app):
        open_ones.append(phrase := app.settings(EarSettings).wake_phrase)
        app.on_close(lambda: open_ones.remove(phrase))
        if phrase == "zzz":
            raise UsageError("It is no word.")

    with of(listener) as whole:
        whole.start()
        with pytest.raises(UsageError, match="no word"):
            whole.change(having(wake_phrase="zzz"))

        assert open_ones == [whole.settings[EarSettings].wake_phrase] == ["hey reachy"]


def test_a_part_is_built_alone(tmp_path):
    with assistant_in(tmp_path) as whole:
        assert the_timers(whole.app).all() == []

    assert list(tmp_path.iterdir()) == []


def test_a_part_that_is_built_again_learns_that_the_robot_is_ready_and_awake(of, having):
    seen = []
    link = Part(lambda app: app.settings(EarSettings).wake_chime and app.subscribe(seen.append))

    with of(link) as whole:
        whole.start()
        whole.announce_ready()
        whole.app.publish(SleepChanged(asleep=False))
        whole.change(having(wake_chime=True))

    assert [each.name for each in seen] == ["ready", "sleep_changed"]


def test_a_spoken_end_of_face_tracking_outlasts_other_settings(tmp_path, having):
    stand_ins = {the_camera: Mock()}
    with assistant_in(tmp_path, [Feature([the_face_tracker])], stand_ins=stand_ins) as whole:
        the_face_tracker(whole.app).enabled = False

        whole.change(having(look_seconds=5))
        assert not the_face_tracker(whole.app).enabled
        whole.change(having(face_track=False))
        whole.change(having())
        assert the_face_tracker(whole.app).enabled
