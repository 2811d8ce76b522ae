from hey_reachy.devices.ears.microphone import warn_of_zeros
from hey_reachy.devices.robot.sound_cards import choose_device
from tests.support.recordings import hiss


def test_the_robots_card_is_preferred_to_the_default():
    listed = [
        {"index": index, "name": name, "default_samplerate": 16_000, "max_input_channels": 2}
        for index, name in enumerate(["HDA Intel (hw:0,0)", "Reachy Mini Audio: USB (hw:2,0)"])
    ]

    assert choose_device(listed, 0, "input", None).lasting_name == "Reachy Mini Audio: USB"
    assert choose_device(listed, 0, "input", "intel").index == 0


def test_faint_noise_is_no_dead_microphone(caplog):
    assert len(list(warn_of_zeros(iter(hiss(12, 3e-5).reshape(-1, 1600))))) == 120
    assert not caplog.records
