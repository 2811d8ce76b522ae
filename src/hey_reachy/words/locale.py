"""The language's data: word lists, sentences, replies and prompts, from each feature's en/."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGE = "en"


@cache
def _files() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    found = (*package.glob(f"*/{LANGUAGE}/*"), *package.glob(f"*/*/{LANGUAGE}/*"))
    return {each.name: each for each in found}


def locale_file(name: str) -> Path:
    return _files()[name]


@cache
def table(name: str) -> dict[str, Any]:
    """Nobody may change it, as all callers share it."""
    return tomllib.loads(locale_file(f"{name}.toml").read_text(encoding="utf-8"))


def reply(key: str, **values: object) -> str:
    return str(table("replies")[key]).format(**values)


def skill_table(name: str) -> dict[str, Any]:
    """The examples, sentences and results of one group of skills."""
    return table(f"{name}.skills")


@cache
def skill_tables() -> tuple[dict[str, Any], ...]:
    return tuple(table(Path(e).stem) for e in sorted(_files()) if e.endswith(".skills.toml"))


def result_words(key: str, /, **values: object) -> str:
    tables = skill_tables()
    words = next(each["results"][key] for each in tables if key in each.get("results", ()))
    return str(words).format(**values)


class Phrases:
    """A list with commas between its phrases. Its methods take words in plain form."""

    def __init__(self, listed: str) -> None:
        self.all = frozenset(filter(None, (" ".join(each.split()) for each in listed.split(","))))
        self._firsts = frozenset(each.split()[0] for each in self.all)
        self._longest = max((len(each.split()) for each in self.all), default=0)

    def __contains__(self, phrase: str) -> bool:
        return phrase in self.all

    def length_at(self, words: Sequence[str], index: int = 0) -> int:
        """In words, of the longest phrase that starts there. 0 if none does."""
        if index >= len(words) or words[index] not in self._firsts:
            return 0
        lengths = range(min(self._longest, len(words) - index), 0, -1)
        return next((n for n in lengths if " ".join(words[index : index + n]) in self.all), 0)

    def index_in(self, words: Sequence[str]) -> int:
        """Of the first phrase's first word, or else the number of words."""
        return next((n for n in range(len(words)) if self.length_at(words, n)), len(words))

    def opens(self, words: Sequence[str]) -> bool:
        return self.length_at(words) > 0

    def found_in(self, words: Sequence[str]) -> bool:
        return self.index_in(words) < len(words)

    def after_leading(self, words: Sequence[str]) -> list[str]:
        while length := self.length_at(words):
            words = words[length:]
        return list(words)

    def before_trailing(self, words: Sequence[str]) -> list[str]:
        starts = range(max(0, len(words) - self._longest), len(words))
        start = next((n for n in starts if " ".join(words[n:]) in self.all), None)
        return list(words) if start is None else self.before_trailing(words[:start])

    def removed_from(self, words: Sequence[str]) -> list[str]:
        kept, index = [], 0
        while index < len(words):
            if not (length := self.length_at(words, index)):
                kept.append(words[index])
            index += length or 1
        return kept


@cache
def own_phrases(feature: str, *names: str) -> Phrases:
    """These lists under [phrases] in a feature's own file, as one."""
    return Phrases(",".join(skill_table(feature)["phrases"][name] for name in names))


@cache
def phrases(*names: str) -> Phrases:
    """These lists of words.toml, as one."""
    return Phrases(",".join(table("words")[name] for name in names))
