from contextlib import closing

import pytest

from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.settings import HomeSettings
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from tests.support.hass import HomeAssistant
from tests.support.house import AREAS, ENTITIES
from tests.support.planning import Planning
from tests.support.product import test_models


@pytest.fixture(scope="session")
def running_hass(tmp_path_factory):
    with closing(HomeAssistant(tmp_path_factory.mktemp("hass"))) as server:
        yield server.start()


@pytest.fixture
def hass(running_hass):
    running_hass.build(AREAS, ENTITIES)
    return running_hass


@pytest.fixture(scope="session")
def shared(running_hass, tmp_path_factory):
    given = {"ha_url": running_hass.url, "ha_token": running_hass.token, "ha_area": "living room"}
    home = Home(HomeSettings(**given))
    return home, Planning(tmp_path_factory.mktemp("data"), test_models() / ENCODER_NAME, home=home)


@pytest.fixture
def living_in(shared, running_hass):
    """Builds that home, and gives the robot that is in its living room."""

    def build(*home, **more):
        running_hass.build(*home, **more)
        shared[0].read()
        (shared[1].folder / "permissions.v1.json").unlink(missing_ok=True)
        return shared[1]

    return build


@pytest.fixture
def planning(shared, hass):
    shared[0].read()
    return shared[1]
