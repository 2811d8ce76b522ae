"""The page shows what is true, on phones, whoever changes it and however bad the link is."""

import io
import json
import re
import signal
import time
import zipfile
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx
import pytest
from playwright.sync_api import expect

from hey_reachy.abilities.sensors.stores.database import writing
from tests.support.browser import card, link_in, press, save, tab_on, visit
from tests.support.processes import free_port, wait_for
from tests.support.scripted_model import says

TOKEN = "a-long-enough-token"


@pytest.fixture
def phone(browser, url):
    return partial(tab_on, browser, url, viewport={"width": 360, "height": 700})


@pytest.fixture
def api(product, url):
    product.settings |= {"UI": 1, "UI_TOKEN": TOKEN}
    owner = {"Authorization": f"Bearer {TOKEN}"}
    with httpx.Client(base_url=f"{url}/api", headers=owner, timeout=120) as client:
        yield client


def test_two_phones_follow_each_other_and_a_stale_edit_keeps_its_text(product, phone):
    running = product.start("--ui")
    with phone() as one, phone() as other:
        for page in (one, other):
            page.goto(f"{link_in(running)}#lists")
        one.get_by_label("Its name").fill("Books to read")
        one.get_by_label("Its first item").fill("Pride and Prejudice")
        press(one, "Start the list")
        for page, text in ((one, "Emma"), (other, "Persuasion")):
            press(page, "Edit: Pride and Prejudice on the books to read list")
            page.get_by_label("Item", exact=True).fill(text)
        press(one, "Save")
        expect(one.get_by_role("listitem")).to_contain_text("Emma")
        press(other, "Save")
        expect(other.get_by_role("alert")).to_contain_text("It is now: Emma.")
        expect(other.get_by_label("Item", exact=True)).to_have_value("Persuasion")
        press(other, "Save")
        expect(one.get_by_role("listitem")).to_contain_text("Persuasion")

        visit(one, "Timers")
        one.get_by_label("Minutes").fill("10")
        one.get_by_label("What it is for").fill("Egg timer")
        press(one, "Start the timer")
        one.get_by_label("Remind me").fill("to water the fern")
        one.get_by_label("When", exact=True).fill("every day at 8 am")
        press(one, "Set the reminder")
        press(one, "Skip a day: reminder to water the fern")
        expect(one.locator("#toast")).to_contain_text("Skipped")
        expect(one.get_by_role("timer")).to_have_text(re.compile(r"9:[0-5]\d"))
        visit(other, "Home")
        expect(other.get_by_label("Notices")).to_contain_text(re.compile(r"Egg timer[0-9]:"))

        visit(one, "Moves")
        one.get_by_label("Search the moves").fill("happy")
        expect(card(one, "Emotions").get_by_role("button").first).to_be_visible()


def test_a_slow_link_a_stalled_one_and_a_restart_lose_nothing(product, model, phone):
    running = product.start("--ui")
    with phone() as page:
        page.goto(link_in(running))
        box, chat, held = page.get_by_label("Request"), page.get_by_role("log"), []
        page.route("**/api/ask", lambda route: held.append(route), times=1)
        box.fill("What is 1 plus 1?")
        box.press("Enter")
        box.press_sequentially(" And then")
        wait_for(lambda: page.wait_for_timeout(20) or held)[0].continue_()
        expect(box).to_have_value("And then")
        visit(page, "Lists")
        visit(page, "Home")
        page.reload()
        expect(box).to_have_value("And then")

        running.process.send_signal(signal.SIGSTOP)
        try:
            press(page, "Stop")
            expect(page.locator("#state")).to_have_text("offline")
            expect(page.locator("#toast")).to_contain_text("does not answer")
        finally:
            running.process.send_signal(signal.SIGCONT)
        expect(page.locator("#state")).to_have_text(re.compile("ready|asleep"))
        time.sleep(1)  # until the late Stop has arrived

        model.script(says("", ending="stall"))
        running.type("Think hard.")
        running.type("Nod once.")
        expect(chat.locator(".waiting")).to_contain_text("Nod once.")
        running.process.kill()
        running.process.wait()
        product.start("--ui")
        page.reload()
        expect(chat).to_contain_text(re.compile(r"1 plus 1.*Nod once\.\s*Stopped.*restarted"))


def test_a_late_look_has_the_true_countdown_and_a_new_answer_is_in_sight(product, phone):
    running = product.start("--ui")
    running.ask("Set a timer for 10 minutes")
    for number in range(8):
        running.ask(f"What is {number} plus 1?")
    with phone() as page:
        page.goto(f"{link_in(running)}#timers")
        expect(page.get_by_role("timer")).to_be_visible()
        time.sleep(3)
        visit(page, "Home")
        minutes, seconds = map(int, page.get_by_role("timer").inner_text().split(":"))
        [timer] = product.stored("timers.v2.json")["timers"]
        assert 60 * minutes + seconds == pytest.approx(timer["due"] - time.time(), abs=2.5)

        page.get_by_role("log").evaluate("log => log.scrollTop = 0")
        page.get_by_label("Request").fill("What is 40 plus 2?")
        press(page, "Send")
        expect(page.get_by_role("log").locator(".said", has_text="42")).to_be_in_viewport()

        visit(page, "Timers")
        page.get_by_label("Time", exact=True).fill("06:30")
        page.get_by_label("Date, if").fill(f"{(day := datetime.now() + timedelta(days=20)):%F}")
        press(page, "Set the alarm")
        expect(page.get_by_role("listitem").last).to_contain_text(f"{day:%B}")


def test_remedies_and_tools_are_in_the_pages_own_words(product, phone):
    running = product.start("--ui", OLLAMA_MODEL=None, AUDIO_OUT="./replies")
    running.ask("Set your volume to 0")
    with phone() as page:
        page.goto(link_in(running))
        visit(page, "Health")
        press(page, "Check every part")

        visit(page, "Settings")
        expect(card(page, "Language model")).to_contain_text("Download it under Set-up")
        expect(page.get_by_label("Its voice")).to_have_count(0)
        home = card(page, "Home Assistant")
        home.get_by_label("Address").fill(f"127.0.0.1:{free_port()}")
        home.get_by_label("Access token").fill("a-token")
        save(home)
        expect(home.get_by_role("alert")).to_be_visible()
        assert not re.search("HA_|Errno", home.inner_text())

        visit(page, "Tools")
        expect(page.get_by_role("main")).to_contain_text("Nod")
        assert "Args:" not in page.get_by_role("main").inner_text()

        visit(page, "Health")
        expect(page.get_by_role("main")).to_contain_text("Checked at", timeout=200_000)
        assert not re.search(r"\.env|OLLAMA_", card(page, "Is everything working?").inner_text())
        press(page, "Turn it up")
        wait_for(lambda: product.stored("volume.json")["speaker"] == 50)


def test_plots_have_the_series_and_the_peaks_of_the_answers(product, api):
    now = datetime.now(UTC).replace(microsecond=0)
    minutes = [f"{now - timedelta(minutes=n):%FT%TZ}" for n in range(1, 9000)]
    tables = {
        "heat": [
            "time,temperature",
            *(f"{at},{99 if n == 8000 else 20}" for n, at in enumerate(minutes)),
        ],
        "plug": [
            "time,state",
            *(f"{at},{('ON', 'OFF')[n % 2]}" for n, at in enumerate(minutes[:4])),
        ],
        "rooms": [
            "time,room,celsius",
            *(f"{minutes[0]},room {n},2{n}.5" for n in range(7)),
            f"{minutes[1]},room 0,ERR",
        ],
    }
    for name, rows in tables.items():
        product.command("lake", "import", product.write("t.csv", "\n".join(rows)), "--table", name)
    product.start()

    heat, plug, rooms = (
        api.get("plot", params={"table": name, "period": "past 7 days"}).json()["lines"]
        for name in tables
    )

    [(times, degrees)], [(_, states)] = heat.values(), plug.values()
    assert (max(degrees), len(times) < 400, times[-1] - times[0] > 6 * 86_400) == (99, True, True)
    assert states == [0, 1, 0, 1]
    assert [values for _, values in rooms.values()] == [[20.5 + n] for n in range(7)]


def test_a_new_time_zone_holds_for_the_clock_the_alarms_and_the_sensors(product, api):
    product.write("t.csv", "time,celsius\n2026-03-01T20:00Z,5")
    product.command("lake", "import", "t.csv", "--table", "hall")
    running = product.start(TZ="Europe/London")
    running.ask("Wake me every day at 7 am")
    api.get("readings?table=hall")

    assert api.put("settings", json={"values": {"TIME_ZONE": "Mars/Olympus"}}).is_error
    assert api.put("settings", json={"values": {"TIME_ZONE": "Asia/Tokyo"}}).is_success

    assert api.get("readings?table=hall").json()["data"][0]["time"].startswith("2026-03-02T05:00")
    wait_for(lambda: api.get("timers").json()["timers"][0]["due"] % 86_400 == 22 * 3600)


def test_a_backup_moves_all_but_keys_and_programs_to_another_robot(product, api, tmp_path):
    chosen = {"EMOTION_PREFIX": "act out", "OPENAI_API_KEY": "sk-hush-hush"}
    product.write("data/settings.v1.json", json.dumps({"version": 1, "values": chosen}))
    product.command(
        "lake", "import", product.write("t.csv", "time,celsius\n2026-03-01,5"), "--table", "hall"
    )
    running = product.start()
    for request in ("Remember that I like jazz", "Add milk to the list", "Wake me at 7 am"):
        running.ask(request)
    plain, whole = (api.get("backup", params={"with_keys": each}).content for each in (False, True))
    running.interrupt()
    with zipfile.ZipFile(tampered := io.BytesIO(plain), "a") as archive:
        assert not any(b"hush" in archive.read(each) for each in archive.namelist())
        for name in ("tools/evil.py", "../outside.json", "sessions/../../outside.json"):
            archive.writestr(name, "{}")
    assert b"hush" in zipfile.ZipFile(io.BytesIO(whole)).read("settings.v1.json")
    running = product.start(REACHY_DATA_DIR=tmp_path / "other")
    running.ask("Add tea to the list")

    assert "no backup" in api.put("backup", content=b"hello").json()["detail"]
    assert api.put("backup", content=tampered.getvalue()).json() == ["tools/evil.py"]

    for request, words in (
        ("What do you remember?", "jazz"),
        ("Read my list", "has milk."),
        ("List my alarms", "7:00"),
    ):
        assert words in running.ask(request)["reply"]
    assert api.get("settings").json()["EMOTION_PREFIX"]["in_force"] == "act out"
    assert api.get("tables").json()["tables"][0]["row_count"] == 1
    assert b"tea" in zipfile.ZipFile(tmp_path / "other/before-restore.zip").read("lists.v1.json")
    assert not [*tmp_path.rglob("evil.py"), *tmp_path.rglob("outside.json")]

    with writing(tmp_path / "other/lake.duckdb") as lake:
        lake.execute("UPDATE reachy.format SET version = 99")
    assert "newer release" in api.put("backup", content=plain).json()["detail"]
