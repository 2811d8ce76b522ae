from contextlib import closing

import pytest

from tests.support.hass import HomeAssistant
from tests.support.house import AREAS, ENTITIES


@pytest.fixture(scope="session")
def running_hass(tmp_path_factory):
    with closing(HomeAssistant(tmp_path_factory.mktemp("hass"))) as server:
        yield server.start()


@pytest.fixture
def hass(running_hass):
    running_hass.build(AREAS, ENTITIES)
    return running_hass
