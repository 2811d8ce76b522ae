"""The settings of the calendars."""

import re

from pydantic import HttpUrl, SecretStr, field_validator

from hey_reachy.core.settings import Settings, comma_list

MOST_LINKS = 8


class CalendarSettings(Settings):
    calendar_links: SecretStr | None = None
    """Whoever has such an address can read the calendar."""
    caldav_url: HttpUrl | None = None
    caldav_user: str = ""
    caldav_password: SecretStr | None = None

    @field_validator("calendar_links")
    @classmethod
    def _are_addresses(cls, links: SecretStr | None) -> SecretStr | None:
        given = comma_list(links.get_secret_value() if links else "")
        if given[MOST_LINKS:] or not all(
            re.match(r"(https?|webcal)://[\w.-]+(:\d+)?/", e) for e in given
        ):
            raise ValueError(
                f"should be up to {MOST_LINKS} web addresses, with commas between them"
            )
        return links


KINDS = (CalendarSettings,)
