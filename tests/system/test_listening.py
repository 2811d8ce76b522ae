import json
import subprocess

import pytest
import soundfile

from hey_reachy.devices.ears.phrase import words_of
from hey_reachy.devices.voice.sound import Sound
from tests.support.recordings import RATE, flite, hiss, record, speech


def plain(text):
    return " ".join(words_of(text))


def test_hear_reads_any_format_and_names_bad_files(product, tmp_path):
    call = Sound(speech(1, "Hey Reechy look left"), RATE)
    soundfile.write(tmp_path / "a.flac", call.frames(44_100, 2), 44_100)
    soundfile.write(tmp_path / "b.ogg", call.frames(22_050, 1), 22_050)
    soundfile.write(tmp_path / "c.wav", call.frames(96_000, 6), 96_000, "PCM_24")
    (tmp_path / "empty.wav").touch()
    (tmp_path / "notes.wav").write_text("not audio")

    done = product.command("hear", "a.flac", "empty.wav", "b.ogg", "notes.wav", "c.wav", "gone.wav")

    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["file"] for line in lines] == ["a.flac", "b.ogg", "c.wav"]
    for line in lines:
        [wake] = line["wakes"]
        assert plain(wake["request"]) == "look left"
        assert 2 < wake["at_s"] < line["seconds"] == pytest.approx(call.seconds, abs=0.01)
    assert all(name in done.stderr for name in ("empty.wav", "notes.wav", "gone.wav"))
    assert done.returncode == 2


def test_hear_without_a_wake(product, tmp_path):
    done = product.command("hear", "--no-wake", record(tmp_path / "a.wav", "Wiggle your antennas."))

    assert plain(json.loads(done.stdout)["text"]) == "wiggle your antennas"


def test_an_unknown_word_in_the_phrase_stops_start_up(product):
    done = product.command("run", WAKE_PHRASE="hey zzxqy", MIC_DEV=None)

    assert done.returncode == 2
    assert "zzxqy" in done.stderr


def test_a_taught_phrase_wakes_it_though_the_model_lacks_the_word(product, tmp_path):
    product.settings["WAKE_PHRASE"] = "hey zorblax"
    lesson = [record(tmp_path / f"{n}.wav", 0.1 * n, "Hey zorblax", 0.5) for n in range(3)]
    talk = record(tmp_path / "talk.wav", "Hey Zach, relax.", 2, "Hey zorblax.", 0.6, "Look left.")

    too_few = product.command("teach", *lesson[:2])
    assert (too_few.returncode, "needs 3 examples" in too_few.stderr) == (2, True)
    assert "also stands for" in product.command("teach", *lesson).stdout

    [wake] = json.loads(product.command("hear", talk).stdout)["wakes"]
    assert plain(wake["request"]) == "look left"
    assert product.stored("wake_phrases.v1.json")["version"] == 1
    product.command("teach", "--forget")
    assert "zorblax" in product.command("hear", talk).stderr


def test_the_listening_test_leads_the_owner_at_the_microphone(product, talk):
    command, environment = [*product.program, "listen-test"], product.environment()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as trial:
        assert any(line.startswith("Now say") for line in trial.stdout)
        talk("Hey Reechy, what time is it?")
        report = trial.stdout.read()

    assert "what time is it" in report.lower()
    assert (trial.returncode, "It hears you well" in report) == (0, True)


@pytest.mark.parametrize(
    ("words", "gain", "noise", "advice"),
    [
        ("Hey Reechy, what time is it?", 1, 0.04, "nearly as loud as you"),
        ("Hey Reechy, what time is it?", 20, 0, "it clips"),
        ("What time is it?", 1, 0, "missed the wake phrase"),
        (3, 1, 0, "exact zeros"),
    ],
)
def test_the_listening_test_says_what_to_change(product, tmp_path, words, gain, noise, advice):
    sound = gain * speech(3, words)
    file = record(tmp_path / "a.wav", (sound + hiss(9, noise)[: len(sound)]).clip(-1, 1))

    done = product.command("listen-test", file)

    assert (done.returncode, advice in done.stdout) == (1, True), done.stdout


def test_in_doubt_it_asks_again_and_its_question_stays_open(product, talk):
    running = product.start()
    talk("Hey Reechy, set a timer.")
    assert running.next_wake()["reply"].endswith("?")

    running.wait_for("listening")
    # Whisper's doubt of this is 0.8 to 1.0 a token: well above sure, and well below dropped.
    talk(flite("Mub lorry fen tarp.", "awb"))
    doubted = running.next_wake()
    assert (doubted["tools"], "say it again" in doubted["reply"]) == ([], True)

    running.wait_for("listening")
    talk("Five minutes.")
    assert [tool["name"] for tool in running.next_wake()["tools"]] == ["set_timer"]
