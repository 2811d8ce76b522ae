from hey_reachy.links.mqtt.broker import Broker, stable_client_id
from hey_reachy.links.mqtt.settings import MqttSettings


def test_client_ids_are_stable_and_distinct(tmp_path):
    def client_id(folder):
        return stable_client_id(MqttSettings(reachy_data_dir=tmp_path / folder))

    assert client_id("one") == client_id("one") != client_id("two")


def test_iot_core_is_asked_for_no_more_than_it_gives(monkeypatch):
    asked = []
    monkeypatch.setattr(
        "hey_reachy.links.mqtt.broker.iot_core_client", lambda *given: asked.append(given[2])
    )
    Broker(MqttSettings(iot_endpoint="example.invalid"), "id")

    [options] = asked
    assert options.connect_options.maximum_packet_size == 149_504
    assert (options.min_reconnect_delay_ms >= 1000, options.retry_jitter_mode.name) == (
        True,
        "DECORRELATED",
    )
