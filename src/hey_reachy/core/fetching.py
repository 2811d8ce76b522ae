"""Fetches a document from a source that the owner has switched on."""

import io
import time
from typing import Any

import httpx

from hey_reachy.core.errors import Unavailable

FETCH_SECONDS = 6.0
MOST_BYTES = 10_000_000


def fetch(
    url: str,
    method: str = "GET",
    *,
    most_bytes: int = MOST_BYTES,
    seconds: float = FETCH_SECONDS,
    **request: Any,
) -> bytes:
    """`request` is for httpx. A failure names only the host, as an address may hold a key."""
    body, deadline, host = bytearray(), time.monotonic() + seconds, httpx.URL(url).host
    headers = {"User-Agent": "hey-reachy"} | request.pop("headers", {})
    try:
        with httpx.stream(
            method, url, headers=headers, timeout=seconds, follow_redirects=True, **request
        ) as response:
            if not response.is_success:
                raise Unavailable(f"{host} answered {response.status_code}.")
            for part in response.iter_bytes():
                body += part
                if len(body) > most_bytes:
                    raise Unavailable(f"{host} sent more than {most_bytes:,} bytes.")
                if time.monotonic() > deadline:
                    raise Unavailable(f"{host} took more than {seconds:g} s.")
    except httpx.HTTPError as error:
        raise Unavailable(f"{host} does not answer ({type(error).__name__}).") from error
    return bytes(body)


def fetch_feed(url: str) -> Any:
    import feedparser  # only here, so that it takes no memory while there are no feeds

    feed = feedparser.parse(io.BytesIO(fetch(url)))  # it would take bytes for the name of a file
    if not feed.get("version"):
        raise Unavailable(f"{httpx.URL(url).host} sent no RSS or Atom feed. Check its address.")
    return feed
