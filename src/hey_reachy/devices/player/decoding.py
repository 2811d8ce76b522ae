"""Turns a file or a stream into blocks of sound. An address may hold a key, so none is logged."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import httpx

from hey_reachy.core.errors import Unavailable
from hey_reachy.devices.voice.mixer import BLOCK_SECONDS, RATE
from hey_reachy.devices.voice.sound import Sound

ANSWER_SECONDS = 8.0
TITLE_SECONDS, MOST_TITLE_BYTES = 3.0, 100_000
RETRY_SECONDS = (0.5, 1, 2, 4, 8, 15, 30)


def decoded(source: Path | str) -> Iterator[Sound]:
    """FFmpeg takes a dropped download up again where it broke off."""
    import av  # only here, as its codecs take 17 MB

    resampler = av.AudioResampler("flt", "mono", RATE, round(BLOCK_SECONDS * RATE))
    options = {
        "protocol_whitelist": "http,https,tcp,tls,crypto",
        "http_proxy": "",
        "reconnect": "1",
    }
    options = {"protocol_whitelist": "file"} if isinstance(source, Path) else options
    try:
        with closing(av.open(str(source), "r", options=options, timeout=ANSWER_SECONDS)) as stream:
            for packet in stream.demux(audio=0):
                with suppress(av.InvalidDataError):  # a broadcast begins in the middle of a frame
                    for frame in (
                        e for whole in packet.decode() for e in resampler.resample(whole)
                    ):
                        yield Sound(frame.to_ndarray()[0], RATE)
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise Unavailable(f"Cannot fetch the sound ({type(error).__name__}).") from None


def broadcast(url: str) -> Iterator[Sound]:
    """It has no end, so once it has begun, it is opened again each time that it drops."""
    pauses = iter(tuple[float]())
    while True:
        with suppress(Unavailable):  # it is raised below, when there are no tries left
            for count, block in enumerate(decoded(url)):
                pauses = iter(RETRY_SECONDS) if count % 100 == 0 else pauses
                yield block
        if (pause := next(pauses, None)) is None:
            raise Unavailable("The station sends no sound.")
        time.sleep(pause)


def song_on(url: str) -> str:
    """Empty if the station tells none. Icecast puts it into the stream, about once a second."""
    sent, deadline = b"", time.monotonic() + TITLE_SECONDS
    asking = httpx.stream(
        "GET", url, headers={"Icy-MetaData": "1"}, timeout=TITLE_SECONDS, follow_redirects=True
    )
    with suppress(httpx.HTTPError), asking as response:
        for part in response.iter_raw() if "icy-metaint" in response.headers else ():
            sent += part
            if title := re.search(rb"StreamTitle='(.*?)';", sent):
                return title[1].decode(errors="ignore")
            if len(sent) > MOST_TITLE_BYTES or time.monotonic() > deadline:
                break
    return ""
