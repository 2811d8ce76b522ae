"""Copies what Pollen's conversation app has stored. Nothing is changed there, or replaced here."""

import logging
import re
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from platformdirs.unix import Unix
from pydantic import ValidationError

from hey_reachy.core.errors import AssistantError, UsageError, first_problem
from hey_reachy.core.installation import command
from hey_reachy.core.storage import parse_file
from hey_reachy.pipeline.profiles.access import TOOLSETS_FILE, ToolAccess, Toolsets
from hey_reachy.pipeline.profiles.choice import STARTUP_FILE, ProfileChoice, Startup
from hey_reachy.pipeline.profiles.profile import (
    OLDER_FILE,
    OWN_FOLDER,
    Profile,
    is_bundled,
    read_profile,
    usual_profile,
)
from hey_reachy.pipeline.toolbox.spaces import SPACES_FILE, InstalledSpaces, Spaces
from hey_reachy.words.wording import listed

log = logging.getLogger(__name__)

PACKAGE_FOLDER = "src/reachy_mini_conversation_app"
PACKAGE = "reachy_mini_conversation_app"
PROFILE_FOLDERS = (OWN_FOLDER, "external_profiles", f"profiles/{OWN_FOLDER}", "profiles", ".")
WIRELESS_APPS = Path("/venvs/apps_venv")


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
    has_own_tools = (folder / "tools.txt").is_file()
    tools = tuple(filter(None, lines)) if has_own_tools else usual_profile().default_tools
    text = re.sub(r"(?m)^ *\[([\w-]+(?:/[\w-]+)*)\] *$", included, text_of(OLDER_FILE))
    return Profile(folder.name, text, tools, text_of("voice.txt"), text_of("greeting.txt"))


def usual_folders() -> list[Path]:
    """Its data folder, and its package's, where it keeps its data as an app of the dashboard."""
    libraries = [Path(sysconfig.get_path("purelib")), *WIRELESS_APPS.glob("lib/*/site-packages")]
    folders = [Unix(PACKAGE).user_data_path, *(each / PACKAGE for each in libraries)]
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]


class PollenImport:
    def __init__(self, choice: ProfileChoice) -> None:
        self.report: list[str] = []
        """A line for each file."""
        self._choice = choice
        self._data = choice.shelf.data_folder

    def run(self, folders: Sequence[Path]) -> bool:
        """Whether all that was found could be read. One bad file stops no other."""
        steps: dict[str, Callable[[Path], str]] = {
            **{f"{at}/*/profile.md": self._profile for at in PROFILE_FOLDERS},
            **{f"{at}/*/{OLDER_FILE}": self._profile for at in PROFILE_FOLDERS},
            TOOLSETS_FILE: self._toolsets,
            STARTUP_FILE: self._startup,
            SPACES_FILE: self._spaces,
            "memory.v1.json": self._facts,
            "external_tools": _tools,
        }
        # The app keeps its files one folder deeper when it is run from a terminal.
        places = [
            at / inner for at in folders for inner in ("", "external_content", PACKAGE_FOLDER)
        ]
        found = [(f, step) for name, step in steps.items() for at in places for f in at.glob(name)]
        if not found:
            where = listed(list(map(str, folders))) or "its usual places"
            raise UsageError(f"Nothing of Pollen's app is in {where}. Name its data folder.")
        outcomes = [self._tried(step, file) for file, step in found]
        return all(outcomes)

    def _tried(self, step: Callable[[Path], str], file: Path) -> bool:
        level = logging.WARNING
        try:
            line, level = step(file), logging.INFO
        except ValidationError as error:
            line = f"Skipped {file}: {first_problem(error)}."
        except (AssistantError, OSError, UnicodeDecodeError) as error:
            line = f"Skipped {file}: {error}"
        log.log(level, "%s", line)
        self.report.append(line)
        return level == logging.INFO

    def _profile(self, file: Path) -> str:
        is_older, shelf = file.name == OLDER_FILE, self._choice.shelf
        profile = read_older_profile(file.parent) if is_older else read_profile(file)
        # The app's own `default` must not take the place of ours, which has the twelve tools.
        is_renamed = file.parents[1].name == "profiles" and is_bundled(profile.name)
        name = f"pollen_{profile.name}" if is_renamed else profile.name
        if shelf.is_own(name):
            return f"Profile {name}: the one that is here already is kept."
        if is_older or is_renamed:
            shelf.save(replace(profile, name=name))
        else:
            shelf.copy_in(file)
        return f"Profile {name}: imported."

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
                remedy = command(f"tool-spaces add {space.slug} --install-only")
                log.warning("To learn its tools, run %s.", remedy)
        return f"Tool Spaces: imported {len(new)}."

    def _facts(self, file: Path) -> str:
        from hey_reachy.abilities.memory.facts import Facts, StoredFacts  # only for this file

        return f"Facts: imported {Facts(self._data).merge(parse_file(file, StoredFacts).facts)}."


def _tools(folder: Path) -> str:
    return f"Tools: to use yours, set REACHY_MINI_EXTERNAL_TOOLS_DIRECTORY={folder.resolve()}"
