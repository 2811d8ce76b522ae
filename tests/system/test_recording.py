import json
import signal

from tests.support.processes import wait_for


def test_recording_wakes_nobody_and_loses_nothing_to_a_kill(product, model, mosquitto):
    product.settings |= {
        "MQTT_URL": mosquitto.url,
        "SENSOR_TOPICS": "home/+, reachy/#",
    }
    running = product.start()

    def publish(numbers):
        lines = "".join(f'{{"temperature": {number}}}\n' for number in numbers)
        mosquitto.publish(lines.encode(), "-l", topic="home/kitchen")

    def stored():
        rows = product.command("lake", "query", "home_kitchen", "--limit", 1000, "--json").stdout
        return {row["temperature"] for row in json.loads(rows or '{"data": []}')["data"]}

    publish(range(300))
    running.process.send_signal(signal.SIGKILL)
    publish(range(300, 600))
    running = product.start()

    wait_for(lambda: stored() == set(range(600)))
    wake = running.ask("What is the kitchen temperature?")
    assert (wake["source"], wake["reply"]) == (
        "text",
        "The home kitchen temperature is 599 degrees.",
    )
    assert [event["event"] for event in running.events].count("wake_finished") == 1
    assert len(json.loads(product.command("lake", "tables", "--json").stdout)["tables"]) == 1
    assert not model.chats
