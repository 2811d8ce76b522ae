"""Where profiles are: ours, the external folder's, and the user's own. A later one wins."""

import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hey_reachy.core.installation import command
from hey_reachy.core.storage import StorageUnavailable, write_whole
from hey_reachy.features.profiles.profile import (
    DEFAULT,
    MOST_BYTES,
    BadProfile,
    Profile,
    parse_profile,
    read_profile,
)
from hey_reachy.language.wording import listed

OWN_FOLDER = "user_personalities"
OLDER_FILE = "instructions.txt"
MOST_PROFILES = 200


class UnknownProfile(BadProfile):
    apology = "Sorry, I have no profile of that name."


def _bundled_folder() -> Path:
    return Path(__file__).with_name("bundled")


def is_bundled(name: str) -> bool:
    return (_bundled_folder() / name / "profile.md").is_file()


def usual_profile() -> Profile:
    """Our own default profile, which lists the twelve tools."""
    return read_profile(_bundled_folder() / DEFAULT / "profile.md")


def is_a_name(name: str) -> bool:
    return re.fullmatch(r"\w[\w-]{0,63}", name) is not None


def plain_name(name: str) -> str:
    """Pollen's app names a user's own profile with its folder."""
    return name.strip().removeprefix(f"{OWN_FOLDER}/")


@dataclass(frozen=True)
class Shelf:
    data_folder: Path
    external_folder: Path | None = None

    def files(self) -> dict[str, Path]:
        """A name is only ever looked up here, so none can lead out of these folders."""
        folders = (_bundled_folder(), self.external_folder, self._own_folder)
        return {
            file.parent.name: file
            for folder in filter(None, folders)
            for file in sorted(folder.glob("*/profile.md"))
        }

    def read(self, name: str) -> Profile:
        files, name = self.files(), plain_name(name)
        any_case = {each.lower(): file for each, file in files.items()}
        if not (file := files.get(name) or any_case.get(name.lower())):
            raise UnknownProfile(
                f"There is no profile {name[:64]!r}. There are: {listed(sorted(files))}."
            )
        return read_profile(file)

    def read_all(self) -> tuple[list[Profile], list[str]]:
        """The good ones, and what is wrong with the others."""
        profiles, problems = [], []
        for file in self.files().values():
            try:
                profiles.append(read_profile(file))
            except BadProfile as error:
                problems.append(str(error))
        older = self.external_folder.glob(f"*/{OLDER_FILE}") if self.external_folder else ()
        for folder in (file.parent for file in older if file.parent.name not in self.files()):
            remedy = command(f"import-pollen {shlex.quote(str(folder.parent))}")
            problems.append(f"{folder} is in the older format of Pollen's app. Run {remedy}.")
        return profiles, problems

    def is_own(self, name: str) -> bool:
        return (file := self.files().get(name)) is not None and self._own_folder in file.parents

    def save(self, profile: Profile) -> None:
        """Always among the user's own, so that the original stays."""
        files, text = self.files(), profile.text()
        if profile.name not in files and not is_a_name(profile.name):
            raise BadProfile("A profile's name is up to 64 letters, digits, dashes or underscores.")
        if profile.name not in files and len(files) >= MOST_PROFILES:
            raise BadProfile(f"There are {MOST_PROFILES} profiles, which is the limit.")
        if len(text.encode(errors="replace")) > MOST_BYTES:
            raise BadProfile(f"A profile may have up to {MOST_BYTES // 1000} kB.")
        parse_profile(profile.name, text, "The profile")
        try:
            write_whole(self._own_folder / profile.name / "profile.md", text)
        except OSError as error:
            raise StorageUnavailable(f"Cannot save the profile: {error}.") from error

    def copy_in(self, file: Path) -> None:
        text = file.read_text(encoding="utf-8-sig")
        write_whole(self._own_folder / file.parent.name / file.name, text)

    def delete(self, name: str) -> None:
        if not self.is_own(name):
            raise BadProfile("Only a profile that was made or changed here can be deleted.")
        file = self.files()[name]
        try:
            file.unlink()
        except OSError as error:
            raise StorageUnavailable(f"Cannot delete the profile: {error}.") from error
        with suppress(OSError):  # the user keeps other files there
            file.parent.rmdir()

    @property
    def _own_folder(self) -> Path:
        return self.data_folder / OWN_FOLDER
