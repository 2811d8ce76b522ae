import json
import tarfile
from datetime import date

import httpx
import pytest

from hey_reachy.devices.ears.teaching import TaughtPhrases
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
    # Only the later release noted that the mute came from the broker, which may so undo it.
    assert running.wait_for("mute_changed")["muted"] == (release.name == "17d817a")
    running.type("Why?")
    wait_for(lambda: running.next_wake()["outcome"] == "budget_exceeded")
    assert (column("rain", "millimetres"), column("home_hall", "heat")) == ([2.5, 1.5], [21, 20])
    assert not list(product.folder.glob("data/**/*damaged*"))


def test_the_formats_that_26192fc_added_open_whole(product, url):
    with tarfile.open(RELEASES / "26192fc/data.tar.xz") as archive:
        archive.extractall(product.folder, filter="tar")
    token = {"Authorization": f"Bearer {product.stored('page_token.json')['token']}"}
    product.start("--ui")

    with httpx.Client(base_url=f"{url}/api", headers=token, timeout=60) as page:
        pegs, _ = page.get("lists").json()["lists"]["camping"]
        page.put("lists", json={"name": "camping", "id": pegs["id"], "is_done": True})
        assert "act out" in page.get("settings").json()["EMOTION_PREFIX"].values()
        [gym] = (each for each in page.get("timers").json()["timers"] if each["label"] == "gym")

    camping = product.stored("lists.v1.json")["lists"]["camping"]
    assert [(each["text"], each["is_done"]) for each in camping] == [
        ("pegs", True),
        ("rope", False),
    ]
    assert (gym["clock"], gym["weekdays"]) == ("06:45", [0, 3])
    assert TaughtPhrases(product.folder / "data").phrase("hey zorblax").heard_as
