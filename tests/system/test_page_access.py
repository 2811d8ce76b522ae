"""Who gets into the page."""

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.browser import link_in

TOKEN = "a-long-enough-token"


def test_no_stranger_gets_in(product, url):
    running = product.start("--ui")
    token = link_in(running).partition("?token=")[2]
    owner = {"Authorization": f"Bearer {token}"}
    live, ask = f"{url.replace('http', 'ws')}/api/live", f"{url}/api/ask"
    nod = {"text": "nod"}

    assert httpx.get(url, headers={"Host": "stranger.example"}).status_code == 403
    for origin in ("http://stranger.example", "null", "http://127.0.0.1:1"):
        assert httpx.post(ask, json=nod, headers={"Origin": origin}).status_code == 403
        with pytest.raises(InvalidStatus, match="403"), connect(live, origin=origin):
            pass
    embedded = {"Sec-Fetch-Site": "cross-site"}
    assert httpx.get(f"{url}/api/camera", headers=embedded).status_code == 403
    assert httpx.post(ask, content=b"x" * 200_000).status_code == 413
    assert httpx.post(ask, content=iter([b"{}"])).status_code == 411
    assert httpx.get(f"{url}/%2e%2e/guard.py").status_code == 404
    with connect(
        live, origin=url, max_queue=1, additional_headers=owner
    ):  # it reads nothing, and holds up no wake
        assert running.ask("what time is it")["request"] == "what time is it"

    assert [httpx.get(at).status_code for at in (url, f"{url}/api/facts")] == [200, 401]
    assert not httpx.get(f"{url}/?token=wrong").cookies
    for by_antenna in (False, True):  # only an app pairs
        paired = httpx.post(f"{url}/api/pairing", json={"by_antenna": by_antenna})
        assert (paired.json(), paired.cookies) == ({"may_pair": False}, {})
    running.interrupt()
    assert link_in(product.start("--ui", UI_HOST="0.0.0.0")) == f"{url}/?token={token}"
    assert httpx.get(f"{url}/api/facts").status_code == 401


def test_with_a_token_nothing_works_without_it(product, url):
    product.start("--ui", UI_TOKEN=TOKEN)

    statuses = [
        httpx.get(f"{url}/api/facts", headers={"Authorization": given}).status_code
        for given in ("none", "Bearer wrong", f"Bearer {TOKEN}")
    ]

    assert statuses == [401, 401, 200]
    assert httpx.post(f"{url}/api/login", json={"given": "wrong"}).status_code == 403
    with pytest.raises(InvalidStatus), connect(f"{url.replace('http', 'ws')}/api/live"):
        pass
