"""Set-up, against stand-ins for Ollama's installer, service and registry."""

import importlib.metadata
import json
import os
from contextlib import closing, contextmanager
from types import SimpleNamespace

import psutil
import pytest

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.settings import SourceSettings
from hey_reachy.devices.eyes import setup as vision_setup
from hey_reachy.devices.eyes.settings import EyeSettings
from hey_reachy.launcher import assets as consent
from hey_reachy.launcher import memory
from hey_reachy.launcher.assets import Assets, Consent
from hey_reachy.launcher.children import Children
from hey_reachy.pipeline.models import ollama_models as language_model
from hey_reachy.pipeline.models import ollama_server
from hey_reachy.pipeline.models.ollama_models import IMPORTED_NAME, LanguageModels
from hey_reachy.pipeline.models.settings import ModelSettings
from tests.support.processes import free_port
from tests.support.stand_ins import put_on_path, serving

NO_NETWORK = "pull model manifest: dial tcp: lookup registry.ollama.ai: no such host"
# It takes its port a moment after its start, and answers only once it has looked for GPUs.
SLOW_SERVICE = """
    import http.server, os, sys, time
    with open(sys.argv[0] + ".runs", "a") as runs:
        print(os.getpid(), os.environ.get("OLLAMA_NO_CLOUD"), file=runs)
    time.sleep(1)
    server = http.server.HTTPServer(("127.0.0.1", {port}), http.server.BaseHTTPRequestHandler)
    time.sleep(4)
    server.serve_forever()
"""
INSTALLER = """
cp {service} {folder}/ollama
umask >{folder}/umask
if [ {platform} = linux ] || [ -z "$OLLAMA_NO_START" ]; then
    env -i {folder}/ollama serve >/dev/null 2>&1 &
fi
"""


class Given(ModelSettings, SourceSettings):
    pass


def assets_with(tmp_path, **settings):
    folders = {"reachy_data_dir": tmp_path, "reachy_models_dir": tmp_path}
    return Assets(Given(model_source="auto", **folders, **settings), Consent(True), None)


def models_with(tmp_path, **settings):
    assets = assets_with(tmp_path, **settings)
    return LanguageModels(assets, assets.settings)


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_the_first_install_ends_with_one_server_that_stays_off_the_cloud(
    monkeypatch, tmp_path, platform
):
    port = free_port()
    service = put_on_path(monkeypatch, tmp_path, "service", SLOW_SERVICE.format(port=port))
    script = INSTALLER.format(service=service, folder=tmp_path, platform=platform).encode()
    monkeypatch.setattr(
        ollama_server, "ollama_program", lambda _: next(map(str, tmp_path.glob("ollama")), None)
    )
    monkeypatch.setattr(ollama_server, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(
        ollama_server, "SYSTEMD_MARK", tmp_path if platform == "linux" else tmp_path / "none"
    )
    monkeypatch.setattr(ollama_server, "SERVICE_SETTINGS", drop_in := tmp_path / "unit.d/ours.conf")
    assets = assets_with(tmp_path, ollama_host=f"127.0.0.1:{port}")

    with (
        serving(lambda request: request.reply(script)) as url,
        closing(Children(assets.settings)) as children,
    ):
        monkeypatch.setattr(ollama_server, "INSTALLER_URL", url)
        try:
            ollama_server.ensure_ollama(assets, assets.settings, children, install=True)
        finally:
            runs = [line.split() for line in (tmp_path / "ollama.runs").read_text().splitlines()]
            for pid, _ in runs:
                psutil.Process(int(pid)).kill()

    [(_, no_cloud)] = runs
    assert "OLLAMA_NO_CLOUD=1" in drop_in.read_text() if platform == "linux" else no_cloud == "1"
    assert (tmp_path / "umask").read_text() == "0022\n"


@contextmanager
def ollama_with(present, failures):
    def answer(request):
        if request.path == "/api/pull" and failures:
            request.reply({"error": failures.pop()})
        elif request.path == "/api/pull":
            present.append(json.loads(request.body)["model"])
            request.reply({"status": "success"})
        else:
            request.reply({"models": [{"model": name} for name in present]})

    with serving(answer) as url:
        yield url


def test_the_stand_in_lasts_only_until_a_set_up_gets_through(tmp_path):
    with ollama_with([IMPORTED_NAME], failures := [NO_NETWORK] * 4) as url:
        models = models_with(tmp_path, ollama_host=url)
        assert (models.fetch(again=False), len(failures)) == (IMPORTED_NAME, 4)
        assert models.fetch(again=True) == IMPORTED_NAME
        assert models.fetch(again=True) == models.fetch(again=False) == models.wanted


def test_a_pull_that_fails_for_another_reason_is_named_and_brings_no_stand_in(tmp_path):
    with (
        ollama_with([], ["write: no space left on device"] * 3) as url,
        pytest.raises(Unavailable, match="no space left"),
    ):
        models_with(tmp_path, ollama_host=url).fetch(again=True)


def test_room_is_checked_where_ollamas_service_stores(monkeypatch, tmp_path):
    monkeypatch.delenv("OLLAMA_MODELS", raising=False)
    monkeypatch.setattr(language_model, "SERVICE_STORE", tmp_path)
    monkeypatch.setattr(consent, "SPARE_DISK_BYTES", 10**18)
    with ollama_with([], []) as url, pytest.raises(Unavailable, match=f"in {tmp_path},"):
        models_with(tmp_path, ollama_host=url).fetch(again=True)


def test_a_jetson_sees_through_ollama(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "JETSON_MARK", tmp_path)
    with ollama_with(present := [], []) as url:
        assets = assets_with(tmp_path, ollama_host=url)
        children, name = (
            Children(assets.settings),
            vision_setup.ollama_vision_model(EyeSettings()),
        )
        vision_setup.pull_vision(assets, assets.settings, children, name)

    assert present == [memory.JETSON_VISION_MODEL.name]
    assert vision_setup.start_vision_server(assets, EyeSettings(), children) is None
    assert vision_setup.ollama_vision_model(EyeSettings(cosmos_model="mine")) is None


def test_the_owners_pytorch_is_pinned_and_cosmos_never_lands_on_a_cpu(monkeypatch, tmp_path):
    commands = []
    monkeypatch.setattr(vision_setup, "run_installer", lambda _, command: commands.append(command))
    monkeypatch.setattr(vision_setup, "libraries_installed", lambda: False)
    monkeypatch.setattr(importlib.metadata, "version", lambda _: "2.8.0a0+nv25.06")
    monkeypatch.setattr(
        memory.Machine, "this_one", lambda: memory.Machine(64e9, 8, card_memory=24e9)
    )
    monkeypatch.setattr(vision_setup, "vision_model", lambda *_: None)
    monkeypatch.setattr(vision_setup, "_fetch_model", lambda _, name: name)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")

    installed = vision_setup.install_vision(assets_with(tmp_path), EyeSettings())

    assert installed == memory.SMALL_VISION_MODEL.name
    assert ["torch==2.8.0a0+nv25.06" in command for command in commands] == [True]
