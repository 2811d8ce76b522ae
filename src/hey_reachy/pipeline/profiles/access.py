"""Which tools a profile may use: its own list, or the override in profile_toolsets.json."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from pydantic import BaseModel

from hey_reachy.core.storage import Document
from hey_reachy.pipeline.profiles.profile import DEFAULT, Profile, plain_name, usual_profile

if TYPE_CHECKING:
    from hey_reachy.skills.skill import Workings

TOOLSETS_FILE = "profile_toolsets.json"
# Our name for an ability, then Pollen's. One switch governs both.
POLLENS_LOOK = "camera"
TWINS = ("look_and_describe", POLLENS_LOOK)


def twins_of(tool: str) -> tuple[str, ...]:
    """Every name of this tool's ability, the given one first."""
    return tuple(dict.fromkeys([tool, *TWINS])) if tool in TWINS else (tool,)


class Toolsets(BaseModel):
    """Pollen's app knows only `profiles`, and ignores the rest."""

    version: Literal[1] = 1
    profiles: dict[str, list[str]] = {}
    reflex_only: dict[str, list[str]] = {}
    switched_off: dict[str, list[str]] = {}

    def listed(self, name: str) -> list[str] | None:
        named = (tools for key, tools in self.profiles.items() if plain_name(key) == name)
        return self.profiles.get(name, next(named, None))


@dataclass(frozen=True)
class Defaults:
    """What a profile gets without listing it."""

    default_reflexes: Sequence[str] = ()
    default_offered: Sequence[str] = ()
    always_offered: Sequence[str] = ()
    everywhere: Sequence[str] = ()
    """Those of the default profile's reflexes that every other profile has too."""

    @classmethod
    def of(cls, built_in: Mapping[str, "Workings"]) -> Self:
        listed = usual_profile().default_tools
        reflexes = [k for k, each in built_in.items() if each.has_a_switch and k not in listed]
        return cls(reflexes, everywhere=[k for k in reflexes if built_in[k].is_on != "if listed"])


@dataclass(frozen=True)
class Access:
    offered: tuple[str, ...]
    """To the model, and to reflexes."""
    reflex_only: tuple[str, ...]
    is_overridden: bool

    @property
    def permitted(self) -> tuple[str, ...]:
        return self.offered + self.reflex_only

    def permits(self, tool: str) -> bool:
        return any(name in self.permitted for name in twins_of(tool))


class ToolAccess:
    def __init__(self, folder: Path) -> None:
        self._document = Document(folder / TOOLSETS_FILE, Toolsets)

    def of(self, profile: Profile, defaults: Defaults) -> Access:
        stored, name = self._document.read(), profile.name
        listed, off = stored.listed(name), stored.switched_off.get(name, ())
        unlisted = [each for each in _unlisted(profile, defaults) if each not in off]
        if listed is None:
            reflexes = defaults.default_reflexes if name == DEFAULT else defaults.everywhere
        else:
            reflexes = stored.reflex_only.get(name, ())
        offered = dict.fromkeys([*(profile.default_tools if listed is None else listed), *unlisted])
        off_twins = () if offered.keys() & TWINS else TWINS
        reflex_only = tuple(each for each in reflexes if each not in {*offered, *off_twins})
        return Access(tuple(offered), reflex_only, listed is not None)

    def change(
        self,
        profile: Profile,
        defaults: Defaults,
        add: Collection[str] = (),
        remove: Collection[str] = (),
    ) -> None:
        """What the default profile keeps from the model, it still keeps."""
        name, unlisted = profile.name, _unlisted(profile, defaults)
        now = self.of(profile, replace(defaults, default_offered=(), always_offered=()))
        quiet = {*(defaults.default_reflexes if name == DEFAULT else ()), *now.reflex_only}
        add, remove = ([name for each in some for name in twins_of(each)] for some in (add, remove))
        quiet = (quiet | {POLLENS_LOOK}) - set(now.offered)
        added = [each for each in add if each not in unlisted]
        kept = [each for each in dict.fromkeys([*now.permitted, *added]) if each not in remove]
        with self._document.editing() as stored:
            off = {*stored.switched_off.get(name, ()), *(set(remove) & set(unlisted))}
            stored.profiles[name] = [each for each in kept if each not in quiet]
            stored.reflex_only[name] = [each for each in kept if each in quiet]
            stored.switched_off[name] = sorted(off - set(add))

    def copy_to(self, name: str, access: Access) -> None:
        with self._document.editing() as stored:
            stored.profiles[name] = list(access.offered)
            stored.reflex_only[name] = list(access.reflex_only)

    def restore(self, name: str) -> None:
        with self._document.editing() as stored:
            for entries in (stored.profiles, stored.reflex_only, stored.switched_off):
                for key in [key for key in entries if plain_name(key) == name]:
                    del entries[key]

    def merge(self, other: Toolsets) -> int:
        """Takes the overrides of profiles that have none. Returns how many."""
        with self._document.editing() as stored:
            new = {plain_name(key): tools for key, tools in other.profiles.items()}
            new = {name: tools for name, tools in new.items() if stored.listed(name) is None}
            stored.profiles |= new
        return len(new)


def _unlisted(profile: Profile, defaults: Defaults) -> list[str]:
    if_default = defaults.default_offered if profile.name == DEFAULT else ()
    return [*defaults.always_offered, *if_default]
