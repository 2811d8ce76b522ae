"""Writes the answer to one question from a forecast."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import mean
from typing import Literal

from hey_reachy.abilities.weather.forecast import Forecast, Spell
from hey_reachy.skills.result import Sentence
from hey_reachy.words.lengths import spoken_length
from hey_reachy.words.locale import result_words, skill_table
from hey_reachy.words.moments import spoken_clock, spoken_day
from hey_reachy.words.periods import DAY
from hey_reachy.words.repeats import Sun
from hey_reachy.words.spans import HOUR, Span
from hey_reachy.words.wording import capitalised, listed

Topic = Literal[
    "overall", "temperature", "coat", "rain", "snow", "storm", "fog", "wind", "humidity",
    "sunrise", "sunset", "other",
]  # fmt: skip
SKIES_WITH = {
    "rain": ("rainy", "pouring", "lightning-rainy", "snowy-rainy", "hail"),
    "snow": ("snowy", "snowy-rainy"),
    "storm": ("lightning", "lightning-rainy", "hail"),
    "fog": ("fog",),
}
LIKELY_PERCENT, POSSIBLE_PERCENT = 50, 20
COAT_BELOW_CELSIUS = 14
WAKING_HOURS = range(7, 22)
OLD_SECONDS = 3600


class WeatherReport(Sentence):
    spells: list[Spell]
    """Those that the words are about, up to a day's."""


@dataclass
class Reporter:
    forecast: Forecast
    span: Span
    in_fahrenheit: bool
    is_about_now: bool

    def report(self, topic: Topic) -> WeatherReport:
        if topic in ("sunrise", "sunset"):
            return WeatherReport(words=self._sun(topic), spells=[])
        forecast, now, said = self.forecast, self.forecast.now, []
        spells = forecast.between(self.span.start, self.span.end) if self.span.end > now else []
        age = time.time() - forecast.fetched_at
        if self.is_about_now and age < OLD_SECONDS and topic in ("overall", "temperature"):
            present = [forecast.present]
            sky = result_words("and_sky", sky=_sky(present)) if _sky(present) else ""
            said.append(self._say("weather_now", degrees=self._degrees(present), sky=sky))
        if spells:
            # Where the forecast has only the day, it must not be told as that of an hour.
            if spells[0].end - spells[0].start >= DAY > self.span.end - self.span.start:
                self.span = replace(self.span, words=spoken_day(spells[0].start.date(), now.date()))
            said.append(self._about(topic, spells))
        if not spells or spells[-1].end < self.span.end - HOUR:
            key = "forecast_ends" if self.span.end > now else "only_the_forecast"
            said.append(result_words(key if not spells else "forecast_is_short"))
        if age >= OLD_SECONDS:
            said.append(result_words("forecast_is_old", age=spoken_length(age // 3600 * 3600)))
        return WeatherReport(words=" ".join(said), spells=spells[:24])

    def _about(self, topic: Topic, spells: Sequence[Spell]) -> str:
        if topic in SKIES_WITH:
            if coming := self._coming(topic, spells):
                return self._say("expects", what=coming)
            chance = max(each.rain_percent or 0 for each in spells) * (topic == "rain")
            key = "may_rain" if chance >= POSSIBLE_PERCENT else "expects_none"
            return self._say(
                key, what=skill_table("weather")["kinds"][topic], percent=round(chance)
            )
        if topic in ("wind", "humidity"):
            known = [value for each in spells if (value := getattr(each, topic)) is not None]
            value = known and round(max(known) if topic == "wind" else mean(known))
            key = f"weather_{topic}" if known else "not_in_the_forecast"
            return self._say(key, value=value, unit=self.forecast.wind_unit)
        if topic == "other":
            return self._say("not_in_the_forecast")
        if topic == "temperature":
            return self._say("will_be", facts=self._degrees(spells))
        by_day = [each for each in spells if each.start.hour in WAKING_HOURS]
        by_day = by_day if len(by_day) > len(spells) / 2 else list(spells)
        falls = (self._coming(each, spells) for each in ("snow", "storm", "rain"))
        fall = next((result_words("with_fall", fall=each) for each in falls if each), "")
        facts = (_sky(by_day), self._degrees(by_day if topic == "coat" else spells), fall)
        outlook = self._say("will_be", facts=", ".join(filter(None, facts)))
        if topic != "coat":
            return outlook
        is_cold = self._in(min(each.low for each in by_day), fahrenheit=False) < COAT_BELOW_CELSIUS
        return f"{result_words('take_a_coat' if is_cold or fall else 'no_coat')} {outlook}"

    def _coming(self, topic: str, spells: Sequence[Spell]) -> str:
        """Such as "rain from about 2:00 PM". Empty if none is expected."""

        def has_it(spell: Spell) -> bool:
            is_likely = (spell.rain_percent or 0) >= LIKELY_PERCENT and spell.sky != "snowy"
            return spell.sky in SKIES_WITH[topic] or (topic == "rain" and is_likely)

        if not (found := list(filter(has_it, spells))):
            return ""
        kind, first = str(skill_table("weather")["kinds"][topic]), found[0].start
        if self.span.end - self.span.start > DAY:
            days = dict.fromkeys(f"{each.start:%A}" for each in found)
            return result_words("on_days", kind=kind, days=listed([*days]))
        is_later = first > self.span.start and found[0].end - first == HOUR
        return result_words("from_about", kind=kind, time=spoken_clock(first)) if is_later else kind

    def _sun(self, event: Literal["sunrise", "sunset"]) -> str:
        """With no day given, it is the next one."""
        forecast, day = self.forecast, self.span.start.date()
        sun = Sun(event=event, latitude=forecast.latitude, longitude=forecast.longitude)
        at = sun.on(day, forecast.zone)
        if at and self.is_about_now and at < forecast.now:
            at = sun.on(day + DAY, forecast.zone)
        if not at:
            return self._say("no_sun_event", event=event)
        day_words = spoken_day(at.date(), forecast.now.date())
        return self._say("sun_event", event=event, time=spoken_clock(at), when=day_words)

    def _degrees(self, spells: Sequence[Spell]) -> str:
        ends = min(each.low for each in spells), max(each.high for each in spells)
        low, high = (round(self._in(each, fahrenheit=self.in_fahrenheit)) for each in ends)
        return result_words("degrees_at" if low == high else "degrees_between", low=low, high=high)

    def _in(self, degrees: float, *, fahrenheit: bool) -> float:
        if fahrenheit == self.forecast.is_in_fahrenheit:
            return degrees
        return degrees * 1.8 + 32 if fahrenheit else (degrees - 32) / 1.8

    def _say(self, key: str, **values: object) -> str:
        where = result_words("in_town", town=self.forecast.town) if self.forecast.town else ""
        return capitalised(result_words(key, **{"when": self.span.words, "where": where, **values}))


def _sky(spells: Sequence[Spell]) -> str:
    names = skill_table("weather")["skies"]
    counts = Counter(names[each.sky] for each in spells if each.sky in names)
    usual = max(counts, key=counts.__getitem__, default="")
    return result_words("mostly", sky=usual) if len(counts) > 1 and " " not in usual else usual
