"""The settings of the music's sources."""

from typing import Annotated

from pydantic import Field, HttpUrl

from hey_reachy.core.addresses import Address
from hey_reachy.core.settings import AnyPath, CommaList, Settings, WebAddress


class MusicSettings(Settings):
    music_dir: AnyPath | None = None
    internet_radio: bool = False
    radio_browser_url: WebAddress = Address("https", "all.api.radio-browser.info", 443)
    podcast_feeds: Annotated[tuple[HttpUrl, ...], CommaList] = Field((), max_length=12)


KINDS = (MusicSettings,)
