"""The settings of the news."""

from typing import Annotated

from pydantic import Field, HttpUrl

from hey_reachy.core.settings import CommaList, Settings


class NewsSettings(Settings):
    news_feeds: Annotated[tuple[HttpUrl, ...], CommaList] = Field((), max_length=8)


KINDS = (NewsSettings,)
