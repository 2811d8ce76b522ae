"""How tables and people name sensors, their measures and their units."""

import re

from hey_reachy.words import locale
from hey_reachy.words.wording import stem

SHORT_FORMS = ("temp", "tmp", "hum", "rh", "batt", "moist", "precip", "baro")
EMPTY_WORDS = ("sensor", "state", "value", "reading")


class Vocabulary:
    def __init__(self) -> None:
        table = locale.table("sensors")
        measures, others = ([line.split() for line in table[key]] for key in ("measures", "same"))
        self._terms = {word: words[0] for words in (*measures, *others) for word in words}
        self._fillers = set(table["fillers"].split())
        self._units: dict[str, str] = table["units"]
        self._usual_units: dict[str, str] = table["usual_units"]
        self._measured_in: dict[str, str] = table["measured_in"]
        self._in_names: dict[str, str] = table["in_names"]
        self._no_energy = set(table["no_energy"].split())
        self.measures = {words[0] for words in measures}
        self.places = set(table["places"].split())
        self.stand_ins: dict[str, str] = table["stand_ins"]

    def terms(self, text: str) -> list[str]:
        """In order, and each once."""
        words = (word for word in split_name(text) if word not in self._fillers)
        return list(dict.fromkeys(map(self._term, words)))

    def name_terms(self, name: str) -> set[str]:
        """A unit is no part of a name, but it may tell what is measured."""
        terms = {term for term in self.terms(self._in_full(name)) if term not in self._units}
        return terms | set(self._implied(name))

    def spoken(self, name: str) -> list[str]:
        """`sensor.kitchen_temp_c` is the kitchen temperature."""
        bare = re.sub(r"^(?:\w*sensor\.|sample_|zigbee2mqtt.|tele.)", "", self._in_full(name))
        words = [word for word in split_name(bare) if word not in EMPTY_WORDS]
        if len(words) > 1 and words[-1] in self._units:
            words.pop()
        words = [word for word in words if word not in ("kwh", "wh")] or words
        said = [self._terms[word] if word in SHORT_FORMS else word for word in words]
        return said if self._has_measure(said) else said + self._implied(name)

    def unit(self, *names: str) -> str:
        """From the first name that tells."""
        for name in names:
            if unit := "percent" if "%" in name else self._unit_in(name):
                return unit
        terms = (term for name in names for term in self.terms(name) if term in self.measures)
        return self._usual_units.get(next(terms, ""), "")

    def _in_full(self, name: str) -> str:
        words = [self._unwrapped(word) for word in split_name(name)]
        if words[:1] == ["energy"] and self._no_energy.intersection(words):
            words = words[1:]  # Tasmota has all of a plug's readings under ENERGY
        name = name if words == split_name(name) else " ".join(words)
        meant = {"out"} if self._has_measure(words) else {"out", "soil"}
        if words == ["total"]:
            return self._in_names["total"]
        if meant.isdisjoint(words):
            return name
        return " ".join(self._in_names[word] if word in meant else word for word in words)

    def _has_measure(self, words: list[str]) -> bool:
        return not self.measures.isdisjoint(map(self._term, words))

    def _unwrapped(self, word: str) -> str:
        """One letter may stand before a measure of five or more: Shelly's `apower` is the power."""
        return word[1:] if len(word) > 5 and word[1:] in self.measures else word

    def _implied(self, name: str) -> list[str]:
        unit = self._unit_in(name) if split_name(name)[1:] else ""
        return [self._measured_in[unit]] if unit in self._measured_in else []

    def _unit_in(self, name: str) -> str:
        """One letter counts only at the end, and not in "energy Wh (C)"."""
        words = split_name(name)
        inside = (word for word in reversed(words) if word in ("kwh", "wh", "mwh", "kw", "m3"))
        return self._units.get(next(inside, "".join(words[-1:])), "")

    def _term(self, word: str) -> str:
        single = re.sub(r"(?<=\w{3})(?:ies$)", "y", word)
        single = re.sub(r"(?<=\w\w[^su])s$", "", single)
        own = single if single in self.places else stem(word)
        return self._terms.get(word) or self._terms.get(single) or own


def split_name(name: str) -> list[str]:
    spaced = re.sub(
        r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z]{3})(?=\d)|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})",
        " ",
        name.replace("kWh", "kwh").replace("\u00b3", "3"),
    )
    return re.findall(r"[^\W_]+", spaced.lower())
