"""Records what a release promises, for the tests that hold every later one to it.

With that release checked out:  source scripts/test_environment.sh; python -m tests.support.release
"""

import dataclasses
import json
import subprocess
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

import httpx
import typer

from hey_reachy import cli
from hey_reachy.core import events
from hey_reachy.features import FEATURES
from hey_reachy.links.mqtt.home_assistant import discovery_messages
from hey_reachy.links.mqtt.settings import MqttSettings
from tests.support.planning import default_settings
from tests.support.processes import free_port, wait_for
from tests.support.product import Product
from tests.support.recordings import record
from tests.support.scripted_model import MODEL, ScriptedModel
from tests.support.services import Mosquitto, Simulator

RELEASES = Path(__file__).parents[1] / "releases"


def surface():
    """Each promise as a line of text."""
    settings = default_settings(reachy_data_dir="data", reachy_models_dir="models")
    values, mqtt = settings.values().items(), settings[MqttSettings]
    promises = [*_commands(typer.main.get_command(cli._commands()), "command")]
    promises += [f"setting {name}" for name, _ in values]
    promises += [f"default {name}={value}" for name, value in values if value is not None]
    promises += [f"topic {each}" for each in (*mqtt.own_topics, *discovery_messages(mqtt))]
    promises += [f"outcome {each}" for each in events.Outcome]
    for event in events.Event.__subclasses__():
        promises += [f"event {event.name} {field.name}" for field in dataclasses.fields(event)]
    for members in (vars(group).values() for each in FEATURES for group in each.skills):
        for spec in (member.tool_spec for member in members if hasattr(member, "tool_spec")):
            promises.append(f"tool {spec['name']}")
            for name, schema in spec["inputSchema"]["json"].get("properties", {}).items():
                promises.append(f"tool {spec['name']} {name}={schema.get('default')!r}")
    return sorted(promises)


def _commands(command, path):
    yield path
    for parameter in command.params:
        yield from (f"{path} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{path} {name}")


def fill_data_folder(product, model, broker):
    """With something of every format, written by the product itself."""
    tool = {"local_name": "a_b__c", "client_tool_name": "a_b__c", "remote_name": "c"}
    space = {"slug": "a/b", "alias": "a_b", "mcp_url": "http://127.0.0.1:9/", "tools": [tool]}
    listed = ["nod", "recall", "list_timers", "volume_control", "query_iot_data", "a_b__c"]
    product.write("in/installed_tool_spaces.json", json.dumps({"version": 2, "spaces": [space]}))
    product.write(
        "in/profile_toolsets.json", json.dumps({"version": 1, "profiles": {"guide": listed}})
    )
    header = "+++\nschema_version = 1\ndefault_tools = []\n+++\n"
    product.write("in/user_personalities/guide/profile.md", f"{header}You are a museum guide.")
    product.write("rain.csv", "time,millimetres\n2026-01-05 10:00,1.5\n2026-01-06 10:00,2.5\n")
    product.command("import-pollen", "in")
    product.command("lake", "import", "rain.csv", "--table", "rain")
    paid = {"LLM_BACKEND": "openai", "OPENAI_BASE_URL": model.url, "OPENAI_MODEL": "m"}
    paid |= {"PRICE_IN_PER_M": 1000, "DAILY_SPEND_LIMIT_USD": 9}
    lesson = [record(product.folder / f"{n}.wav", "Hey zorblax", 0.5) for n in range(3)]
    product.command("teach", *lesson, WAKE_PHRASE="hey zorblax")
    running = product.start(
        "--ui", UI_PORT=(port := free_port()), MQTT_URL=broker.url, SENSOR_TOPICS="home/+", **paid
    )
    token = {"Authorization": f"Bearer {product.stored('page_token.json')['token']}"}
    with httpx.Client(base_url=f"http://127.0.0.1:{port}/api", headers=token, timeout=60) as page:
        for route, body in (
            ("lists", {"name": "camping", "text": "pegs, rope"}),
            ("alarms", {"clock": "06:45", "label": "gym", "weekdays": [0, 3]}),
            ("settings", {"values": {"EMOTION_PREFIX": "act out"}}),
        ):
            page.request("POST" if route == "lists" else "PUT", route, json=body).raise_for_status()
    for request in (
        "remember that I like jazz",
        "set a pasta timer for 200 days",
        "volume 40",
        "How are you?",
        "nod 3 times",
    ):
        assert running.ask(request)["outcome"] == "answered"
    broker.publish({"heat": 20}, topic="home/hall")
    wait_for(lambda: product.command("lake", "query", "home_hall").returncode == 0)
    broker.publish({"heat": 21}, topic="home/hall")  # this one stays in the inbox
    broker.publish({"event": "mute"})
    running.wait_for("mute_changed")
    product.command("profiles", "--startup", "guide")
    running.process.kill()


def main():
    source = Path(cli.__file__).parent
    commit = subprocess.check_output(
        ["git", "-C", source, "rev-parse", "--short", "HEAD"], text=True
    )
    (release := RELEASES / commit.strip()).mkdir(parents=True, exist_ok=True)
    (release / "surface.txt").write_text("\n".join([*surface(), ""]))
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Simulator().start()) as robot,
        closing(ScriptedModel()) as model,
        closing(Mosquitto(Path(folder)).start()) as broker,
        closing(
            Product(folder, REACHY_HOST=robot.host, OLLAMA_HOST=model.url, OLLAMA_MODEL=MODEL)
        ) as product,
    ):
        fill_data_folder(product, model, broker)
        with tarfile.open(release / "data.tar.xz", "w:xz") as archive:
            archive.add(Path(folder, "data"), "data")


if __name__ == "__main__":
    main()
