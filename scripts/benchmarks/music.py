"""How long it takes to find a song among 50,000, whose names are made up."""

import random
import time
from pathlib import Path
from statistics import median

from hey_reachy.abilities.music.library import Library, Song
from hey_reachy.abilities.music.settings import MusicSettings
from hey_reachy.abilities.music.sources import Sources
from scripts.training.written import made_up_word

SONGS, SONGS_AN_ALBUM, ALBUMS_AN_ARTIST = 50_000, 10, 3


def name(most_words):
    return " ".join(made_up_word() for _ in range(random.randint(1, most_words)))


def main():
    random.seed(0)
    albums = [name(3) for _ in range(SONGS // SONGS_AN_ALBUM)]
    artists, songs = [name(2) for _ in albums], []
    for number in range(SONGS):
        at = number // SONGS_AN_ALBUM
        own = (Path(f"{number}.mp3"), name(4), artists[at // ALBUMS_AN_ARTIST], "rock")
        songs.append(Song(albums[at], (1, number), *own))
    library, began = Library(None), time.perf_counter()
    library.keep({(each.file, 0): each for each in songs})
    print(f"indexed in {time.perf_counter() - began:.0f} s, without reading the tags")
    sources, seconds, right = Sources(MusicSettings(), library), [], 0
    for song in random.sample(songs, 100):
        began = time.perf_counter()
        found = sources.tracks_for(f"{song.title} by {song.artist}".replace("k", "c"))
        seconds.append(time.perf_counter() - began)
        right += bool(found) and found[0].name == song.track().name
    print(f"{right} of 100 found, in {median(seconds):.3f} s, and {max(seconds):.3f} s at most")


if __name__ == "__main__":
    main()
