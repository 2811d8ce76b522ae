"""Reads RSS and Atom feeds. What they hold is only ever text to say or show."""

import html
import re
import time
from calendar import timegm
from collections.abc import Sequence
from itertools import zip_longest

from pydantic import BaseModel, HttpUrl

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.fetching import fetch_feed
from hey_reachy.core.threads import from_each
from hey_reachy.words.prose import clean_reply, without_symbols

MOST_A_FEED, MOST_SUMMARY_CHARS, MOST_MARKUP_CHARS = 30, 500, 5000
OLD_SECONDS = 7 * 24 * 3600


class NewsUnavailable(Unavailable):
    apology = "Sorry, I can't get the news right now."


class Story(BaseModel):
    source: str
    headline: str
    summary: str


def stories_in(feeds: Sequence[HttpUrl]) -> list[Story]:
    """The feeds take turns. One that is down does not stop the others."""
    if not (read := from_each(read_feed, feeds)):
        raise NewsUnavailable("None of NEWS_FEEDS can be read.")
    in_turn = (each for row in zip_longest(*read) for each in row if each)
    return list({each.headline.lower(): each for each in in_turn}.values())


def read_feed(address: HttpUrl) -> list[Story]:
    feed = fetch_feed(str(address))
    source, stories = _text_of(feed.feed.get("title", "")) or str(address.host), []
    for entry in feed.entries[:MOST_A_FEED]:
        written = entry.get("published_parsed") or dict(entry).get("updated_parsed")
        is_old = written and time.time() - timegm(written) > OLD_SECONDS
        if not is_old and (headline := clean_reply(_text_of(entry.get("title", "")))):
            summary = clean_reply(_text_of(entry.get("summary", "")), MOST_SUMMARY_CHARS)
            stories.append(Story(source=source[:80], headline=headline, summary=summary))
    return stories


def _text_of(markup: str) -> str:
    without_tags = re.sub(r"<[a-zA-Z/][^<>]*>", " ", markup[:MOST_MARKUP_CHARS])
    return without_symbols(html.unescape(without_tags))
