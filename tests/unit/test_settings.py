import os
import re

import pytest

from hey_reachy.core.environment import prepare_environment
from hey_reachy.core.errors import UsageError
from hey_reachy.settings import KINDS, load_settings
from tests.support.product import CHECKOUT, setting_names


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "umask", lambda _: None)
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path)})

    def settings_from(content):
        (tmp_path / ".env").write_bytes(content)
        prepare_environment(tmp_path, KINDS)
        return load_settings().values()

    return settings_from


@pytest.mark.parametrize(
    "content",
    [
        b"EMOTION_PREFIX=show me\r\nMAX_MODEL_CALLS=3\r\n",
        b"\xef\xbb\xbfEMOTION_PREFIX=show me\nMAX_MODEL_CALLS=3",
        b"export EMOTION_PREFIX=\"show me\"\nexport MAX_MODEL_CALLS='3'\n",
        b"# mine\n\nEMOTION_PREFIX = show me  # a note\nMAX_MODEL_CALLS=3\nLISTEN_SECONDS=\n",
    ],
)
def test_env_files_as_people_save_them(read, content):
    settings = read(content)

    assert (settings["EMOTION_PREFIX"], settings["MAX_MODEL_CALLS"]) == ("show me", 3)


def test_the_environment_wins_over_the_file(read):
    os.environ["MAX_MODEL_CALLS"] = "5"

    assert read(b"MAX_MODEL_CALLS=3")["MAX_MODEL_CALLS"] == 5


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"MAX_MODEL_CALLS=many", "MAX_MODEL_CALLS"),
        (b"LISTEN_SECONDS=nan", "LISTEN_SECONDS"),
        (b"LLM_BACKEND=gpt", "LLM_BACKEND"),
        (b"LLM_BACKEND=openai", "OPENAI_BASE_URL"),
        (b"MQTT_URL=http://broker", "MQTT_URL"),
        (b"VOSK_MODEL=/no/such/folder", "VOSK_MODEL"),
        (b"IOT_TOPIC=a/#", "IOT_TOPIC"),
        (b"IOT_ENDPOINT=a\nIOT_TOPIC=1/2/3/4/5/6/7/8/9", "7 slashes"),
        (b"IOT_ENDPOINT=a\nSENSOR_TOPICS=" + b"x" * 257, "256 bytes"),
        (b"A=1\nMAX_MODEL_CALLS: 3", "line 2"),
        ("MAX_MODEL_CALLS=3".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_wrong_setting_is_named(read, content, named):
    with pytest.raises(UsageError, match=named):
        read(content)


def test_libraries_are_kept_from_reporting_home(read):
    read(b"")

    assert (os.environ["REACHY_MINI_TELEMETRY"], os.environ["ORT_DISABLE_TELEMETRY"]) == ("0", "1")


def test_a_relative_path_counts_from_the_files_folder(read, tmp_path):
    assert read(b"SESSION_DIR=talk")["SESSION_DIR"] == tmp_path / "talk"


def documented():
    """Each name on the settings page, with the text in its column of defaults."""
    rows = re.findall(r"(?m)^\| (`[A-Z].*?) \|(.*?)\|", (CHECKOUT / "docs/settings.md").read_text())
    for names, defaults in rows:
        names, parts = re.findall(r"`(\w+)`", names), defaults.split(",")
        yield from zip(names, parts if len(parts) == len(names) else [""] * len(names), strict=True)


def test_the_settings_page_has_every_setting_and_no_other():
    assert sorted(name for name, _ in documented()) == sorted(setting_names())


def test_the_settings_page_gives_the_real_defaults(read):
    plain = re.compile(r" *(?:`([\w .-]+)`|([\d.]+|on|off)) *")
    stated = {
        name: found[1] or found[2]
        for name, text in documented()
        if (found := plain.fullmatch(text))
    }
    defaults = {name: value for name, value in read(b"").items() if value is not None}

    lines = (f"{name}={value}\n" for name, value in stated.items() if name in defaults)

    assert len(stated) > 45
    assert read("".join(lines).encode()).items() >= defaults.items()


def test_the_example_changes_nothing_and_names_only_real_settings(read):
    example = (CHECKOUT / ".env.example").read_text()

    assert set(re.findall(r"(?m)^#(\w+)=", example)) <= setting_names()
    assert read(example.encode()) == read(b"")
