import json
import tarfile
from datetime import date

import pytest

from tests.support.processes import wait_for
from tests.support.product import offered_in
from tests.support.release import RELEASES


@pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def test_a_data_folder_that_a_release_wrote_opens_whole(product, model, mosquitto, release):
    def column(table, name):
        rows = json.loads(product.command("lake", "query", table, "--json").stdout)["data"]
        return [row[name] for row in rows]

    with tarfile.open(release / "data.tar.xz") as archive:
        archive.extractall(product.folder, filter="tar")
    spent = product.stored("spending.v1.json") | {"day": date.today().isoformat()}
    product.write("data/spending.v1.json", json.dumps(spent))

    [day] = map(json.loads, product.command("stats", "--json").stdout.splitlines())
    requests = ("do that again", "what do you remember", "list my timers", "what's your volume")
    again, *told, _ = product.wakes(*requests, "How are you?", SESSION_TTL=1e10)
    paid = {"LLM_BACKEND": "openai", "OPENAI_BASE_URL": model.url, "OPENAI_MODEL": "m"}
    running = product.start(MQTT_URL=mosquitto.url, DAILY_SPEND_LIMIT_USD=1, **paid)
    mosquitto.publish({"event": "unmute"})

    assert (day["wakes"], day["cost_usd"]) == (5, 1)
    assert again["tools"][0]["input"] == {"times": 3}
    for wake, words in zip(told, ("you like jazz", "pasta timer", "40 percent"), strict=True):
        assert words in wake["reply"]
    assert "museum guide" in model.chats[0]["messages"][0]["content"]
    assert "a_b__c" in offered_in(model.chats[0])
    assert running.wait_for("mute_changed")["muted"]
    running.type("Why?")
    wait_for(lambda: running.next_wake()["outcome"] == "budget_exceeded")
    assert (column("rain", "millimetres"), column("home_hall", "heat")) == ([2.5, 1.5], [21, 20])
    assert not list(product.folder.glob("data/**/*damaged*"))
