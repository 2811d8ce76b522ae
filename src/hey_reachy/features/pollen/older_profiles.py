"""Reads a profile of Pollen's older releases: a folder of text files."""

import logging
import re
from pathlib import Path

from hey_reachy.features.profiles.profile import Profile
from hey_reachy.features.profiles.shelf import OLDER_FILE, usual_profile

log = logging.getLogger(__name__)

PACKAGE_FOLDER = "src/reachy_mini_conversation_app"


def read_older_profile(folder: Path) -> Profile:
    def text_of(name: str) -> str:
        file = folder / name
        return file.read_text(encoding="utf-8-sig").strip() if file.is_file() else ""

    def included(line: re.Match[str]) -> str:
        """A line such as `[identities/witty]` stands for a file in the app's `prompts`."""
        places = (
            at / inner / "prompts" for at in folder.parents[:4] for inner in ("", PACKAGE_FOLDER)
        )
        files = (place / f"{line[1]}.txt" for place in places)
        if file := next((each for each in files if each.is_file()), None):
            return file.read_text(encoding="utf-8-sig").strip()
        log.warning("Profile %s: the text for %s was not found.", folder.name, line[0].strip())
        return line[0]

    lines = (line.partition("#")[0].strip() for line in text_of("tools.txt").splitlines())
    return Profile(
        folder.name,
        re.sub(r"(?m)^ *\[([\w-]+(?:/[\w-]+)*)\] *$", included, text_of(OLDER_FILE)),
        tuple(filter(None, lines))
        if (folder / "tools.txt").is_file()
        else usual_profile().default_tools,
        text_of("voice.txt"),
        text_of("greeting.txt"),
    )
