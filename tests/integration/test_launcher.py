import functools
import hashlib
import shutil
import threading
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.settings import SourceSettings
from hey_reachy.devices.ears.kaldi import VoskModel
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.setup import VOSK_NAME, fetch_vosk_model
from hey_reachy.launcher.assets import Assets, Consent
from hey_reachy.launcher.downloads import RemoteFile
from tests.support.product import test_models


@pytest.fixture(scope="module")
def vosk_site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    shutil.make_archive(site / VOSK_NAME, "zip", test_models(), VOSK_NAME)
    name = f"{VOSK_NAME}.zip"
    content = (site / name).read_bytes()
    handler = functools.partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        yield RemoteFile(url, name, len(content), hashlib.sha256(content).hexdigest())
        server.shutdown()


class Given(EarSettings, SourceSettings):
    pass


@pytest.fixture
def assets(tmp_path):
    settings = Given(reachy_models_dir=tmp_path, model_source="auto", vosk_model=None)
    return Assets(settings, Consent(), tmp_path / "checkout")


def test_vosks_model_is_downloaded_once_and_loads(assets, vosk_site, tmp_path):
    folder = fetch_vosk_model(assets, assets.settings, vosk_site)

    assert VoskModel(folder).knows("hey")
    assert list(tmp_path.iterdir()) == [folder]
    assert (
        fetch_vosk_model(assets, assets.settings, replace(vosk_site, url=vosk_site.url + ".gone"))
        == folder
    )


@pytest.mark.parametrize(
    ("change", "cause"), [({"checksum": "0" * 64}, "wrong checksum"), ({"size": 10}, "larger")]
)
def test_a_bad_download_leaves_nothing_behind(assets, vosk_site, tmp_path, change, cause):
    with pytest.raises(Unavailable, match=f"{cause}.*VOSK_MODEL"):
        fetch_vosk_model(assets, assets.settings, replace(vosk_site, **change))

    assert not list(tmp_path.iterdir())
