import json

import pytest
import soundfile

from hey_reachy.features.ears.phrase import words_of
from hey_reachy.features.voice.sound import Sound
from tests.support.recordings import RATE, record, speech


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
