import json

from tests.support.product import offered_in, tools_of
from tests.support.scripted_model import calls, says

GUIDE = """\
+++
schema_version = 1
voice = "Aiden"
greeting = "Greet me like a guide."
default_tools = ["dance", "camera", "nod", "somebody_elses__tool"]
+++

## Identity

You are a museum guide. Café!
"""


def test_a_pollen_profile_binds_model_and_reflexes_and_is_switched_live(product, model, mosquitto):
    product.write("theirs/guide/profile.md", GUIDE)
    model.script(says("Welcome to the museum."), says("It is old."))
    running = product.start(
        REACHY_MINI_EXTERNAL_PROFILES_DIRECTORY="theirs",
        REACHY_MINI_CUSTOM_PROFILE="guide",
        MQTT_URL=mosquitto.url,
        MQTT_TRUSTED=1,
    )

    assert running.next_wake()["reply"] == "Welcome to the museum."
    assert "Greet me like a guide." in model.chats[0]["messages"][-1]["content"]
    running.ask("How old is the city of Rome?")
    assert "museum guide" in model.chats[1]["messages"][0]["content"]
    assert sorted(offered_in(model.chats[1])) == ["camera", "dance", "nod"]
    for notice in ("'Aiden' is not installed", "somebody_elses__tool"):
        assert notice in running.log
    assert tools_of(running.ask("what do you see?")) == ["camera"]
    refused = running.ask("nod, then wiggle your antennas")
    assert (tools_of(refused), "switched off" in refused["reply"]) == (["nod"], True)
    model.script(calls("shake_head"))
    assert not any(tool["ok"] for tool in running.ask("Disagree with me.")["tools"])
    assert running.ask("stop the emotion")["outcome"] == "answered"

    assert tools_of(running.ask("Switch to the lab partner profile.")) == ["switch_profile"]
    running.ask("Why is that?")
    assert "workbench" in model.chats[-1]["messages"][0]["content"]
    mosquitto.publish({"event": "profile", "name": "default"})
    assert running.wait_for("profile_changed")["profile"] == "default"
    running.next_wake()
    running.ask("Why is that?")
    assert len(offered_in(model.chats[-1])) == 12


def test_a_locked_profile_stays_and_an_unknown_one_stops_start_up(product):
    switch, dance = product.wakes(
        "use the butler profile", "dance", flags=["--profile", "pirate"], LOCKED_PROFILE="bedtime"
    )
    unknown = product.command("ask", "--profile", "nobody", "nod")

    assert (switch["reply"], dance["tools"]) == ("Sorry, my profile is locked.", [])
    assert (unknown.returncode, "pirate" in unknown.stderr) == (2, True)


def test_pollens_data_is_imported_once_and_left_alone(product, model):
    fact = {"id": "m_1700000000000_abc123", "text": "The cat is called Miso", "createdAt": 1.7e12}
    tool = {"local_name": "a_b__c", "client_tool_name": "a_b__c", "remote_name": "c"}
    space = {"slug": "a/b", "alias": "a_b", "mcp_url": "http://127.0.0.1:9/", "tools": [tool]}
    files = {
        "memory.v1.json": {"version": 1, "facts": [fact]},
        "startup_settings.json": {"profile": "user_personalities/guide", "voice": "Aiden"},
        "installed_tool_spaces.json": {"version": 2, "spaces": [space]},
        "profile_toolsets.json": {
            "version": 1,
            "profiles": {"user_personalities/guide": ["remember", "a_b__c"]},
        },
    }
    originals = [product.write(f"theirs/{name}", json.dumps(each)) for name, each in files.items()]
    originals.append(product.write("theirs/user_personalities/guide/profile.md", GUIDE))
    before = {file: file.read_bytes() for file in originals}

    assert [product.command("import-pollen", "theirs").returncode for _ in range(2)] == [0, 0]

    product.wakes("What is the cat called?")
    assert offered_in(model.chats[0]) == ["remember", "a_b__c"]
    assert "museum guide" in model.chats[0]["messages"][0]["content"]
    assert "Miso" in model.chats[0]["messages"][-1]["content"]
    assert product.stored("memory.v1.json")["facts"] == [fact]
    after = (file for file in (product.folder / "theirs").rglob("*") if file.is_file())
    assert {file: file.read_bytes() for file in after} == before


def test_profiles_of_a_checkout_and_of_older_releases_are_imported(product, model):
    package = "theirs/src/reachy_mini_conversation_app"
    product.write("theirs/profiles/default/profile.md", GUIDE)
    product.write(f"{package}/prompts/identities/dry.txt", "You have a dry wit.")
    older = product.write(
        f"{package}/profiles/cook/instructions.txt", "\ufeff[identities/dry]\r\nCook."
    )
    product.write(f"{package}/profiles/cook/tools.txt", "# mine\r\ndance\r\n\r\n# camera\r\nnod")
    outside = {"REACHY_MINI_EXTERNAL_PROFILES_DIRECTORY": older.parents[1]}
    assert "older format" in product.command("ask", "nod", **outside).stderr

    assert product.command("import-pollen", "theirs").returncode == 0

    for name in ("cook", "pollen_default", "default"):
        product.wakes("Why is that?", flags=["--profile", name])
    cook, theirs, ours = (chat["messages"][0]["content"] for chat in model.chats)
    assert cook.startswith("You have a dry wit.\nCook.")
    assert sorted(offered_in(model.chats[0])) == ["dance", "nod"]
    assert ("museum guide" in theirs, "museum guide" in ours) == (True, False)


def test_a_small_model_learns_a_personalitys_manner_from_its_own_examples(product, model):
    requests = ("Why is that?", "use the pirate profile", "Why is that?")
    product.wakes(*requests, TOOL_CALLING="constrained")

    plain, pirate = (str(model.chats[each]["messages"]) for each in (0, -1))
    assert (plain.count("Arr, matey."), "Tokyo" in plain) == (0, True)
    assert (pirate.count("Arr, matey."), "Tokyo" in pirate) == (4, False)
