"""Stand-ins for Open-Meteo, Radio Browser, feeds and streams, as their clients know them."""

import io
import time
from contextlib import contextmanager, suppress
from email.utils import formatdate
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

import av
import numpy as np

from tests.support.stand_ins import serving

RATE = 44_100
TOWNS = [
    ("Leeds", "England", "GB", 53.8, -1.5, "Europe/London"),
    ("Paris", "Ile-de-France", "FR", 48.9, 2.3, "Europe/Paris"),
    ("Paris", "Texas", "US", 33.7, -95.6, "America/Chicago"),
    ("Accra", "Greater Accra", "GH", 5.6, -0.2, "UTC"),
]
COUNTRIES = {"GB": "United Kingdom", "FR": "France", "US": "United States", "GH": "Ghana"}
ICY_BYTES = 1000
STATIONS = {"Radio 40 Hits": "pop", "BBC Radio 4": "news,speech", "Blue Note FM": "jazz"}


def tone(seconds, hertz=440):
    return (0.2 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * RATE)) / RATE)).astype("f4")


def drums(seconds, beats_a_minute):
    since_a_beat = np.arange(int(seconds * RATE)) / RATE % (60 / beats_a_minute)
    return tone(seconds, 110) * np.exp(-25 * since_a_beat).astype("f4")


def encoded(samples, kind="mp3", **tags):
    with av.open(data := io.BytesIO(), "w", kind) as file:
        file.metadata.update(tags)
        stream = file.add_stream(kind, RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate = RATE
        for packet in (*stream.encode(frame), *stream.encode(None)):
            file.mux(packet)
    return data.getvalue()


def music_folder(folder, seconds=0.3):
    songs = [
        ("Feeling Good", "Nina Simone", "I Put a Spell on You", "Jazz"),
        ("Dreams", "Fleetwood Mac", "Rumours", "Rock"),
        ("Songbird", "Fleetwood Mac", "Rumours", "Rock"),
        ("Dreams", "The Cranberries", "Everybody Else", "Rock"),
        ("Halo", "Beyoncé", "Sasha Fierce", "Pop"),
    ]
    folder.mkdir()
    for number, song in enumerate(songs):
        tags = dict(zip(("title", "artist", "album", "genre"), song, strict=True))
        kind = "flac" if number % 2 else "mp3"
        data = encoded(tone(seconds), kind, track=str(number + 1), **tags)
        (folder / f"{9 - number}.{kind}").write_bytes(data)
    (folder / "Damaged tune.mp3").write_bytes(b"ID3 no")
    (folder / "cover.jpg").write_bytes(b"")
    return folder


def feed(title, items, url=""):
    """Each item is a title, a summary and its age in days."""
    rows = (
        f"<item><title>{escape(own)}</title><description>{escape(summary)}</description>"
        f"<pubDate>{formatdate(time.time() - 86400 * days)}</pubDate>"
        f'<enclosure url="{url}/episode.mp3" type="audio/mpeg" length="1"/></item>'
        for own, summary, days in items
    )
    channel = f"<channel><title>{title}</title>{''.join(rows)}</channel>"
    return f'<rss version="2.0">{channel}</rss>'.encode()


def _forecast(query):
    """It is dry and 20 degrees, but wet and 8 on the afternoon of each odd day since 1970."""
    first = int(time.time()) // 86400 * 86400

    def values(at):
        is_wet = at // 86400 % 2 and at % 86400 >= 14 * 3600
        degrees = 8 if is_wet else 20
        return {
            "time": at,
            "weather_code": 63 if is_wet else 0,
            "temperature_2m": degrees * 1.8 + 32
            if query["temperature_unit"] == "fahrenheit"
            else degrees,
            "precipitation_probability": 90 if is_wet else 0,
            "wind_speed_10m": 12.4,
            "relative_humidity_2m": 60,
        }

    assert query["timeformat"] == "unixtime"
    hours = [values(first + 3600 * n) for n in range(24 * int(query["forecast_days"]))]
    hourly = {key: [each[key] for each in hours] for key in ("time", *query["hourly"].split(","))}
    return {"current": values(int(time.time())), "hourly": hourly}


def _places(query):
    keys = ("name", "admin1", "country_code", "latitude", "longitude", "timezone")
    rows = [dict(zip(keys, e, strict=True)) for e in TOWNS if e[0].lower() == query["name"].lower()]
    return (
        {"results": [e | {"country": COUNTRIES[e["country_code"]]} for e in rows]} if rows else {}
    )


def _stations(query, url):
    def fits(name, tags):
        return query["tag"] in tags.split(",") if "tag" in query else query["name"] in name.lower()

    return [
        {"name": k, "url_resolved": f"{url}/live"} for k, tags in STATIONS.items() if fits(k, tags)
    ]


def _with_titles(sound, song):
    """As Icecast sends them: a length in units of 16 bytes, and then the padded text."""
    title = f"StreamTitle='{song}';StreamUrl='';".encode()
    units = len(title) // 16 + 1
    block = bytes([units]) + title.ljust(16 * units, b"\0")
    whole = range(0, len(sound) - ICY_BYTES, ICY_BYTES)
    return b"".join(sound[at : at + ICY_BYTES] + block for at in whole)


@contextmanager
def internet():
    """`files` may be added to, `asked` has each path, and `is_down` makes it fail."""

    def answer(request):
        path, query = urlsplit(request.path).path, dict(parse_qsl(urlsplit(request.path).query))
        net.asked.append(path)
        made = {
            "/v1/forecast": lambda: _forecast(query),
            "/v1/search": lambda: _places(query),
            "/json/stations/search": lambda: _stations(query, net.url),
        }
        content = made[path]() if path in made else net.files.get(path)
        status, headers = 503 if net.is_down or content is None else 200, {}
        if net.song and request.headers["Icy-MetaData"] and path == "/live":
            content, headers = _with_titles(content, net.song), {"icy-metaint": ICY_BYTES}
        with suppress(ConnectionError):
            request.reply(b"" if content is None else content, status, headers)

    net = SimpleNamespace(asked=[], is_down=False, song="")
    with serving(answer) as net.url:
        episodes = [("The Tudors", "", 30), ("The Vikings", "", 1)]
        net.files = dict.fromkeys(("/live", "/episode.mp3"), encoded(tone(1)))
        net.files["/history.xml"] = feed("The Rest Is History", episodes, net.url)
        net.settings = dict.fromkeys(
            ("open_meteo_url", "open_meteo_places_url", "radio_browser_url"), net.url
        )
        yield net
