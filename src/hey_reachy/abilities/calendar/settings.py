"""The settings of the calendars."""

import re

from pydantic import HttpUrl, SecretStr, field_validator

from hey_reachy.core.settings import Settings, comma_list

MOST_LINKS = 8
ADDRESS = re.compile(r"(https?|webcal)://[\w.-]+(:\d+)?/")


def links_in(setting: SecretStr | None) -> tuple[str, ...]:
    return comma_list(setting.get_secret_value() if setting else "")


class CalendarSettings(Settings):
    calendar_links: SecretStr | None = None
    """Whoever has such an address can read the calendar."""
    caldav_url: HttpUrl | None = None
    caldav_user: str = ""
    caldav_password: SecretStr | None = None

    @field_validator("calendar_links")
    @classmethod
    def _are_addresses(cls, links: SecretStr | None) -> SecretStr | None:
        if links_in(links)[MOST_LINKS:] or not all(map(ADDRESS.match, links_in(links))):
            raise ValueError(
                f"should be up to {MOST_LINKS} web addresses, with commas between them"
            )
        return links


KINDS = (CalendarSettings,)
