"""A real Home Assistant, with made-up devices. scripts/test.sh installs it."""

import json
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

import httpx

from hey_reachy.links.home_assistant.client import Client
from hey_reachy.links.home_assistant.settings import HomeSettings
from tests.support.processes import wait_for
from tests.support.product import test_models
from tests.support.services import Server

OWN_FILES = Path(__file__).with_name("home_assistant")
CONFIGURATION = """
homeassistant: {{name: Test home, unit_system: metric, country: GB, internal_url: "{url}"}}
http: {{server_host: 127.0.0.1, server_port: {port}}}
recorder: {{commit_interval: 0}}
history:
config:
group:
input_boolean:
input_button:
scene: !include scenes.yaml
script: !include scripts.yaml
conversation:
assist_pipeline:
assist_satellite:
made_up:
"""


class HomeAssistant(Server):
    def __init__(self, folder):
        super().__init__()
        self.url, self.token, self._folder = f"http://127.0.0.1:{self.port}", "", Path(folder)
        shutil.copytree(OWN_FILES / "made_up", self._folder / "custom_components/made_up")
        text = CONFIGURATION.format(url=self.url, port=self.port)
        (self._folder / "configuration.yaml").write_text(text)
        for name, empty in (("scenes", "[]"), ("scripts", "{}")):
            (self._folder / f"{name}.yaml").write_text(empty)

    @property
    def settings(self):
        return {"HA_URL": self.url, "HA_TOKEN": self.token}

    @property
    def log(self):
        return (self._folder / "home-assistant.log").read_text()

    def start(self):
        python = test_models() / "home-assistant/venv/bin/python"
        assert python.exists(), "Run scripts/test.sh, which installs Home Assistant."
        self.launch(
            python, "-P", OWN_FILES / "launch.py", "-c", self._folder, "--skip-pip", PYTHONPATH=""
        )
        self.token = self.token or wait_for(self._sign_up)
        wait_for(self._is_running)
        return self

    def rest(self, route, body=None, **more):
        method = "GET" if body is None and not more else "POST"
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        response = httpx.request(
            method,
            f"{self.url}/{route}",
            json=body,
            headers=headers,
            timeout=60,
            verify=False,
            **more,
        )
        return response.raise_for_status().json()

    def ask(self, kind, **fields):
        with Client(HomeSettings(ha_url=self.url, ha_token=self.token)).socket() as socket:
            return socket.ask(kind, **fields)

    def build(self, areas, entities, scenes=(), scripts=None):
        """Scenes and scripts are as in Home Assistant's own files, and are all exposed."""
        self.rest("api/services/made_up/build", {"areas": areas, "entities": entities})
        for domain, given in (("scene", list(scenes)), ("script", scripts or {})):
            if (file := self._folder / f"{domain}s.yaml").read_text() != json.dumps(given):
                file.write_text(json.dumps(given))
                self.rest(f"api/services/{domain}/reload", {})
        if scenes or scripts:
            ids = [id for id in self.states() if id.startswith(("scene.", "script."))]
            exposing = {"assistants": ["conversation"], "entity_ids": ids, "should_expose": True}
            self.ask("homeassistant/expose_entity", **exposing)

    def states(self):
        return {each["entity_id"]: each for each in self.rest("api/states")}

    def state(self, entity_id):
        return self.rest(f"api/states/{entity_id}")["state"]

    def add_integration(self, name, *answers):
        step = self.rest("api/config/config_entries/flow", {"handler": name})
        for answer in answers:
            step = self.rest(f"api/config/config_entries/flow/{step['flow_id']}", answer)
        return step

    def _is_running(self):
        with suppress(httpx.HTTPError):
            return self.rest("api/config")["state"] == "RUNNING"

    def _sign_up(self):
        """Only the first step of onboarding: the others add integrations that call out."""
        own = {"client_id": f"{self.url}/"}
        user = {
            "name": "Test",
            "username": "test",
            "password": secrets.token_hex(),
            "language": "en",
        }
        try:
            code = self.rest("api/onboarding/users", own | user)["auth_code"]
        except httpx.HTTPError:
            return None
        grant = own | {"grant_type": "authorization_code", "code": code}
        self.token = self.rest("auth/token", data=grant)["access_token"]
        return self.ask("auth/long_lived_access_token", client_name="tests", lifespan=1)
