import base64
import os
from contextlib import closing
from functools import partial

import pytest

from tests.support.browser import chromium, tab_on
from tests.support.processes import free_port
from tests.support.product import Product, test_models
from tests.support.recordings import record
from tests.support.scripted_model import MODEL, ScriptedModel
from tests.support.services import Mosquitto, Ollama, PulseAudio, Simulator
from tests.support.sources import internet


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "ollama" in item.fixturenames:
            item.add_marker("alone")


@pytest.fixture(scope="session")
def simulator():
    with closing(Simulator()) as server:
        yield server.start()


@pytest.fixture(scope="session")
def ollama():
    with closing(Ollama()) as server:
        yield server.start()


@pytest.fixture
def mosquitto(tmp_path):
    with closing(Mosquitto(tmp_path)) as server:
        yield server.start()


@pytest.fixture
def room(tmp_path_factory):
    with closing(PulseAudio(tmp_path_factory.mktemp("room"))) as server:
        yield server.start()


@pytest.fixture
def model():
    with closing(ScriptedModel()) as server:
        yield server


@pytest.fixture
def product(tmp_path, simulator, model):
    """The shipped defaults, on the simulator and the scripted model, with no sound or camera."""
    settings = {"REACHY_HOST": simulator.host, "OLLAMA_HOST": model.url, "OLLAMA_MODEL": MODEL}
    with closing(Product(tmp_path, **settings)) as made:
        yield made


@pytest.fixture
def real_product(product, ollama):
    """With a real model. Its first request on a slow machine may take minutes."""
    product.settings |= {"OLLAMA_HOST": ollama.url, "OLLAMA_MODEL": None}
    product.settings["WAKE_TIMEOUT_SECONDS"] = 280
    return product


@pytest.fixture
def talk(product, room, tmp_path):
    product.settings |= {"MIC_DEV": "pulse", "AUDIO_OUT": "pulse", **room.settings}
    return lambda *parts: room.play(record(tmp_path / "words.wav", *parts, 0.5))


@pytest.fixture
def satellite(product):
    """Its address and key, for a client."""
    host, port, key = "127.0.0.1", free_port(), base64.b64encode(os.urandom(32)).decode()
    product.settings |= {"SATELLITE_HOST": host, "SATELLITE_PORT": port, "SATELLITE_KEY": key}
    return host, port, key


@pytest.fixture
def net():
    with internet() as served:
        yield served


@pytest.fixture
def robot_with(tmp_path, net):
    """Makes the planner and the skills for some settings, beside the stand-in for the internet."""
    from hey_reachy.pipeline.models.encoder import ENCODER_NAME
    from tests.support.planning import Planning

    return partial(Planning, tmp_path, test_models() / ENCODER_NAME, **net.settings)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def url(product):
    product.settings["UI_PORT"] = port = free_port()
    return f"http://127.0.0.1:{port}"


@pytest.fixture
def page(browser, url):
    with tab_on(browser, url) as opened:
        yield opened
