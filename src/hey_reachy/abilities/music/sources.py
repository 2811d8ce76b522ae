"""Finds what to play: in the folder, among our own sounds, in the podcasts, and on the radio."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from hey_reachy.abilities.music.library import Group, Library
from hey_reachy.abilities.music.names import Names, name_words
from hey_reachy.abilities.music.noises import noises
from hey_reachy.abilities.music.settings import MusicSettings
from hey_reachy.core.fetching import fetch, fetch_feed
from hey_reachy.core.threads import from_each
from hey_reachy.devices.player.decoding import broadcast, decoded, song_on
from hey_reachy.devices.player.player import CannotPlay, Track
from hey_reachy.words.locale import Phrases, own_phrases, result_words
from hey_reachy.words.prose import without_symbols
from hey_reachy.words.wording import plain_words

MOST_STATIONS, MOST_EPISODES, MOST_NAME_CHARS = 30, 20, 100
EXACT, FOR_ITS_KIND = 100, 5  # scores
Scored = list[tuple[float, Callable[[], list[Track]]]]


@dataclass(eq=False)
class Sources:
    """Any thread may ask, and it may block."""

    settings: MusicSettings
    library: Library
    _podcasts: dict[str, str] = field(default_factory=dict)
    """The title of each feed that has been fetched."""

    @property
    def has_any(self) -> bool:
        own = self.settings
        return bool(own.music_dir or own.internet_radio or own.podcast_feeds)

    def tracks_for(self, what: str) -> list[Track]:
        """With no name, it is all of the folder, or the first podcast if one is asked for."""
        words = name_words(what)
        kinds = {k for k in ("album", "title", "radio", "podcast") if _words(k).found_in(words)}
        bare = _words("album", "title", "radio", "podcast", "music").removed_from(words)
        if not bare and "podcast" in kinds:
            return [
                e for feed in self.settings.podcast_feeds[:1] for e in self._episodes(str(feed))
            ]
        if not bare:
            return [] if "radio" in kinds else Group("all", [*self.library.songs.values()]).tracks()
        found = self._own(words, kinds)
        if bare != words and not kinds & {"radio", "podcast"}:
            found += self._own(bare, kinds)
        if "podcast" in kinds or not any(score >= EXACT for score, _ in found):
            found += self._of_podcasts(words, bare)
        if found:
            return max(found, key=lambda each: each[0])[1]()
        if not self.settings.internet_radio or kinds - {"radio"}:
            return []
        name = " ".join(_words("music").removed_from(plain_words(what)))
        return self._stations(name, " ".join(bare))

    def _own(self, words: Sequence[str], kinds: set[str]) -> Scored:
        groups = self.library.names.best(words)
        return [
            *((score, partial(list, [each])) for score, each in noises().best(words)),
            *((score + FOR_ITS_KIND * (e.kind in kinds), e.tracks) for score, e in groups),
        ]

    def _of_podcasts(self, *wordings: Sequence[str]) -> Scored:
        feeds = [str(each) for each in self.settings.podcast_feeds]
        from_each(self._episodes, [each for each in feeds if each not in self._podcasts])
        titles = {url: name_words(title) for url, title in tuple(self._podcasts.items())}
        bare = {url: _words("podcast").removed_from(each) for url, each in titles.items()}
        names = Names((words, url) for each in (titles, bare) for url, words in each.items())
        found = (each for words in wordings for each in names.best(words))
        return [(score, partial(self._episodes, url)) for score, url in found]

    def _episodes(self, url: str) -> list[Track]:
        """The newest is first."""
        feed, tracks = fetch_feed(url), []
        title = self._podcasts[url] = _tidy(feed.feed.get("title", ""))
        entries = sorted(feed.entries, key=lambda e: e.get("published_parsed") or (), reverse=True)
        for entry in entries:
            links = _on_the_web(each.get("href", "") for each in entry.get("enclosures", ()))
            name = result_words("episode_of", title=_tidy(entry.get("title", "")), podcast=title)
            tracks += [Track(name, partial(decoded, e), e, is_talk=True) for e in links[:1]]
        return tracks[:MOST_EPISODES]

    def _stations(self, name: str, style: str) -> list[Track]:
        """The most liked is first. Its search finds parts of words, so those are left out."""
        url = f"{self.settings.radio_browser_url.url}/json/stations/search"
        usual = {"order": "votes", "reverse": "true", "hidebroken": "true", "limit": MOST_STATIONS}
        for search in ({"name": name}, {"tag": style, "tagExact": "true"}, {"name": style}):
            try:
                rows = [
                    (_tidy(e["name"]), e["url_resolved"])
                    for e in json.loads(fetch(url, params=usual | search))
                ]
            except (LookupError, TypeError, ValueError) as error:
                raise CannotPlay("Radio Browser sent no list of stations.") from error
            wanted = f" {search.get('name', '')} ".replace("  ", " ")
            rows = [
                e
                for e in rows
                if wanted in f" {' '.join(plain_words(e[0]))} " and _on_the_web(e[1:])
            ]
            if rows:
                return [_station(*row) for row in rows]
        return []


def _station(name: str, link: str) -> Track:
    return Track(name, partial(broadcast, link), link, lambda: _tidy(song_on(link)))


def _words(*kinds: str) -> Phrases:
    return own_phrases("music", *kinds)


def _tidy(name: str) -> str:
    return without_symbols(name[:MOST_NAME_CHARS])


def _on_the_web(links: Iterable[str]) -> list[str]:
    return [each for each in links if each.startswith(("http://", "https://"))]
