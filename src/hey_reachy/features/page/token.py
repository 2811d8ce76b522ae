"""The token that opens the page."""

import secrets
from typing import Literal

from pydantic import BaseModel, Field

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.storage import Document
from hey_reachy.features.page.settings import PageSettings


class _Stored(BaseModel):
    version: Literal[1] = 1
    token: str = Field(default_factory=lambda: secrets.token_hex(24), min_length=16)


def page_token(settings: PageSettings) -> str:
    """UI_TOKEN, or else one that is made once and kept."""
    if settings.ui_token:
        return settings.ui_token.get_secret_value()
    document = Document(settings.reachy_data_dir / "page_token.json", _Stored)
    with carrying_on("The page has a new token until the next start."):
        if not document.file.exists() or "token" not in document.read().model_fields_set:
            with document.editing() as stored:
                return stored.token
        return document.read().token
    return _Stored().token
