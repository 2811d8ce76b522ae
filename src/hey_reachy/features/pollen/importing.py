"""Copies what Pollen's conversation app has stored. Nothing is changed there, or replaced here."""

import logging
from collections.abc import Callable
from pathlib import Path

from pydantic import ValidationError

from hey_reachy.core.errors import AssistantError, UsageError, first_problem
from hey_reachy.core.installation import command
from hey_reachy.core.storage import parse_file
from hey_reachy.features.facts.store import FACTS_FILE, Facts, StoredFacts
from hey_reachy.features.mcp.spaces import SPACES_FILE, InstalledSpaces, Spaces
from hey_reachy.features.profiles.access import TOOLSETS_FILE, ToolAccess, Toolsets
from hey_reachy.features.profiles.choice import STARTUP_FILE, ProfileChoice, Startup
from hey_reachy.features.profiles.profile import read_profile
from hey_reachy.features.profiles.shelf import OWN_FOLDER

log = logging.getLogger(__name__)


class PollenImport:
    def __init__(self, choice: ProfileChoice) -> None:
        self._choice = choice
        self._data = choice.shelf.data_folder

    def run(self, folder: Path) -> bool:
        """Whether all that was found could be read. One bad file stops no other."""
        steps: dict[str, Callable[[Path], str]] = {
            f"{OWN_FOLDER}/*/profile.md": self._profile,
            "external_profiles/*/profile.md": self._profile,
            TOOLSETS_FILE: self._toolsets,
            STARTUP_FILE: self._startup,
            SPACES_FILE: self._spaces,
            FACTS_FILE: self._facts,
            "external_tools": _tools,
        }
        # The app keeps its files one folder deeper when it is run from a terminal.
        places = (folder, folder / "external_content")
        found = [(f, step) for name, step in steps.items() for at in places for f in at.glob(name)]
        if not found:
            raise UsageError(f"Nothing of Pollen's app is in {folder}. Name its data folder.")
        outcomes = [_tried(step, file) for file, step in found]
        return all(outcomes)

    def _profile(self, file: Path) -> str:
        profile, shelf = read_profile(file), self._choice.shelf
        if shelf.is_own(profile.name):
            return f"Profile {profile.name}: the one that is here already is kept."
        shelf.copy_in(file)
        return f"Profile {profile.name}: imported."

    def _toolsets(self, file: Path) -> str:
        count = ToolAccess(self._data).merge(parse_file(file, Toolsets))
        return f"Tool access: imported for {count} profiles."

    def _startup(self, file: Path) -> str:
        if not self._choice.startup_name():
            self._choice.start_with(parse_file(file, Startup).profile)
        return f"Start-up profile: {self._choice.startup_name() or 'default'}."

    def _spaces(self, file: Path) -> str:
        spaces = Spaces(self._data)
        known = {space.slug for space in spaces.all()}
        new = [each for each in parse_file(file, InstalledSpaces).spaces if each.slug not in known]
        for space in new:
            spaces.keep(space)
            if not space.tools:
                log.warning(
                    "To learn its tools, run %s.",
                    command(f"tool-spaces add {space.slug} --install-only"),
                )
        return f"Tool Spaces: imported {len(new)}."

    def _facts(self, file: Path) -> str:
        return f"Facts: imported {Facts(self._data).merge(parse_file(file, StoredFacts).facts)}."


def _tools(folder: Path) -> str:
    return f"Tools: to use yours, set REACHY_MINI_EXTERNAL_TOOLS_DIRECTORY={folder.resolve()}"


def _tried(step: Callable[[Path], str], file: Path) -> bool:
    try:
        log.info("%s", step(file))
    except ValidationError as error:
        log.warning("Skipped %s: %s.", file, first_problem(error))
    except (AssistantError, OSError, UnicodeDecodeError) as error:
        log.warning("Skipped %s: %s", file, error)
    else:
        return True
    return False
