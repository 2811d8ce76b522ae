"""The tool for the weather."""

from dataclasses import dataclass
from typing import Literal

from hey_reachy.abilities.weather.report import Reporter, Topic
from hey_reachy.abilities.weather.sources import Sources
from hey_reachy.core.errors import require_short
from hey_reachy.skills.built_in import SkillGroup, daily_job
from hey_reachy.skills.plan import Call, Steps
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import own_phrases, result_words
from hey_reachy.words.sentence_encoder import Classifier, SentenceEncoder
from hey_reachy.words.spans import span_of
from hey_reachy.words.wording import plain

MOST_CHARS = 100


@dataclass(eq=False)
class WeatherSkills(SkillGroup):
    table = "weather"
    sources: Sources
    encoder: SentenceEncoder

    def _bind(self, wording: Wording) -> Steps:
        topic = Classifier("weather_topics", self.encoder).likeliest(wording.text)
        given = {"when": wording.words("time"), "place": ", ".join(wording.take("place"))}
        scale, scales = plain(wording.words("unit")), ("celsius", "fahrenheit")
        given["scale"] = next((k for k in scales if scale in own_phrases("weather", k)), "")
        given["about"] = "" if topic == "same" else topic
        wording.take("text", "name", "state")  # what is asked about, which the topic has
        known = {name: each for name, each in wording.known.items() if name != "if_known"}
        return (Call("get_weather", known | {k: each for k, each in given.items() if each}),)

    @daily_job(effect="reads", bind=_bind)
    def get_weather(
        self,
        about: Topic = "overall",
        when: str = "",
        place: str = "",
        scale: Literal["", "celsius", "fahrenheit"] = "",
        if_known: bool = False,
    ) -> Result:
        """Tell the weather forecast, or the time of sunrise or sunset.

        Args:
            about: optional, what was asked
            when: optional, in words, such as tomorrow afternoon
            place: optional, another town than the user's own
            scale: optional
            if_known: true to say nothing where there is no source
        """
        require_short(MOST_CHARS, when=when, place=place)
        place = "" if plain(place) in own_phrases("weather", "here") else place.strip()
        if not (forecast := self.sources.forecast(place)):
            key = "only_at_home" if place and self.sources.forecast("") else "no_town"
            return Sentence(words=result_words(key), is_spoken=not if_known)
        usual = {"imperial": True, "metric": False, "auto": forecast.is_in_fahrenheit}
        units = self.sources.settings.weather_units
        in_fahrenheit = scale == "fahrenheit" if scale else usual[units]
        is_about_now = plain(when) in ("", *own_phrases("weather", "now").all)
        span = span_of("today" if is_about_now else when, forecast.now)
        return Reporter(forecast, span, in_fahrenheit, is_about_now).report(about)
