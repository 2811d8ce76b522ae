"""Hands a feature what its constructor names, by type."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from hey_reachy.core.settings import AllSettings

T = TypeVar("T")


class Parts:
    def __init__(self, settings: AllSettings, *shared: object) -> None:
        given = (self, settings, *settings.by_kind.values(), *shared)
        self._by_type: dict[Any, Any] = {type(part): part for part in given}

    def __getitem__(self, kind: type[T]) -> T:
        return cast(T, self._by_type[kind])

    def beside(self, *shared: object) -> "Parts":
        """A copy, in which these are added or take the place of their type."""
        copy = Parts(self[AllSettings])
        copy._by_type = self._by_type | {type(part): part for part in (copy, *shared)}
        return copy

    def call(self, build: Callable[..., T]) -> T:
        needs = {
            name: each.annotation for name, each in inspect.signature(build).parameters.items()
        }
        if lacking := [kind for kind in needs.values() if kind not in self._by_type]:
            raise LookupError(f"{build} needs {lacking[0]}. List the feature that offers it first.")
        return build(**{name: self._by_type[kind] for name, kind in needs.items()})

    def start(self, kind: type) -> None:
        """The attributes that the class annotates are what it offers to later features."""
        self._by_type[kind] = feature = self.call(kind)
        for name, offered in inspect.get_annotations(kind).items():
            if offered in self._by_type:
                raise LookupError(f"{kind} offers {offered}, and so does an earlier feature.")
            self._by_type[offered] = getattr(feature, name)
