"""The owner's folder of music, by its tags. One thread reads it, and any may search."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tinytag import TinyTag, TinyTagException

from hey_reachy.abilities.music.names import Names, name_words
from hey_reachy.core.errors import Unavailable
from hey_reachy.devices.player.decoding import decoded
from hey_reachy.devices.player.player import Track
from hey_reachy.words.locale import result_words
from hey_reachy.words.prose import without_symbols

log = logging.getLogger(__name__)

MOST_SONGS, MOST_QUEUED, MOST_TAG_CHARS = 100_000, 1000, 120
RESCAN_SECONDS = 900.0


class Song(NamedTuple):
    album: str
    place: tuple[int, int]
    """Its disc and its track."""
    file: Path
    title: str
    artist: str
    genre: str

    @classmethod
    def read(cls, file: Path) -> "Song":
        try:
            tags = TinyTag.get(file, duration=False)
        except (TinyTagException, OSError) as error:
            log.debug("Music: %s goes by its name, as its tags are damaged: %s", file, error)
            tags = TinyTag()
        texts = (tags.album or file.parent.name, tags.title or file.stem, tags.artist, tags.genre)
        album, *rest = (without_symbols((each or "")[:MOST_TAG_CHARS]) for each in texts)
        return cls(album, (tags.disc or 0, tags.track or 0), file, *rest)

    def track(self) -> Track:
        name = result_words("song_by", title=self.title, artist=self.artist)
        return Track(name if self.artist else self.title, partial(decoded, self.file))


class Group(NamedTuple):
    kind: str
    songs: list[Song]

    def tracks(self) -> list[Track]:
        count = min(len(self.songs), MOST_QUEUED)
        songs = sorted(self.songs) if self.kind == "album" else random.sample(self.songs, count)
        return [each.track() for each in songs[:count]]


def _groups(songs: Sequence[Song]) -> Iterator[tuple[list[str], Group]]:
    for kind in ("artist", "genre", "album", "title"):
        for is_by_its_artist in (False, True)[: 1 + (kind in ("album", "title"))]:
            named = defaultdict[tuple[str, str], list[Song]](list)
            for song in songs:
                named[getattr(song, kind), song.artist * is_by_its_artist].append(song)
            for (name, artist), own in named.items():
                if name and (artist or not is_by_its_artist):
                    words, by, group = name_words(name), name_words(artist), Group(kind, own)
                    yield from (
                        (each, group) for each in ([*words, *by], [*by, *words])[: 1 + bool(by)]
                    )


@dataclass(eq=False)
class Library:
    folder: Path | None
    is_read: bool = False
    names: Names[Group] = field(default_factory=lambda: Names([]))
    songs: dict[tuple[Path, int], Song] = field(default_factory=dict)
    """By the file, and when that last changed."""

    def scan(self) -> float:
        """Returns the seconds until the next one. Only new and changed files are opened."""
        if not (self.folder and self.folder.is_dir()):
            self.is_read = True
            raise Unavailable(f"MUSIC_DIR: {self.folder} is no folder.")
        files = (e for e in self.folder.rglob("[!.]*") if TinyTag.is_supported(e) and e.is_file())
        stamps = [(each, each.stat().st_mtime_ns) for each in islice(files, MOST_SONGS)]
        if {*stamps} != self.songs.keys():
            songs = {each: self.songs.get(each) or Song.read(each[0]) for each in stamps}
            self.keep(songs)
        self.is_read = True
        return RESCAN_SECONDS

    def keep(self, songs: dict[tuple[Path, int], Song]) -> None:
        self.songs, self.names = songs, Names(_groups([*songs.values()]))
