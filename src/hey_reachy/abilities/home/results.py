"""What the robot says of the home. Every word of it comes from a state that was read."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel

from hey_reachy.abilities.home.services import LEVELS
from hey_reachy.links.home_assistant.client import States
from hey_reachy.links.home_assistant.layout import Entity, singular
from hey_reachy.skills.result import Result
from hey_reachy.words.locale import Phrases, result_words, skill_table
from hey_reachy.words.wording import listed, number_of, some_of

MOST_NAMED = 4
UNKNOWN = ("unavailable", "unknown")
Form = Literal["is", "any", "which", "count"]


class Status(BaseModel):
    entity_id: str
    name: str
    state: str
    """In one word, as people say it, such as "open" for a door sensor that is on."""
    detail: str = ""
    """Such as "at 50%"."""
    was: str = ""
    """After an order: "already" or "still", if it did not change."""

    @classmethod
    def of(cls, entity: Entity, now: Mapping[str, Any] | None, *, in_detail: bool) -> Self:
        state, attributes = (now["state"], now["attributes"]) if now else (UNKNOWN[0], {})
        said = skill_table("home")["said"]
        forms = next((said[key] for key in said if entity.kinds & {*key.split()}), None) or {}
        state = forms.get(state, state).replace("_", " ")
        if (number := number_of(state)) is not None:
            state = f"{round(number, 2):.12g} {attributes.get('unit_of_measurement') or ''}".strip()
        detail = _detail(entity, state, attributes) if in_detail else ""
        return cls(entity_id=entity.id, name=entity.name, state=state, detail=detail)


def _detail(entity: Entity, state: str, attributes: Mapping[str, Any]) -> str:
    if entity.domain in ("climate", "water_heater"):
        known = ("temperature", "target_temp_low", "target_temp_high", "current_temperature")
        names = [name for name in known if attributes.get(name) is not None]
        names = names[:1] if entity.domain == "water_heater" else names
        return ", ".join(result_words(f"with_{e}", degrees=f"{attributes[e]:g}") for e in names)
    if attributes.get("is_volume_muted"):
        return result_words("with_no_sound")
    attribute, full, *_ = LEVELS.get(entity.domain, ("", 1))
    if attributes.get(attribute) is None or state in ("off", "closed"):
        return ""
    key = "with_volume" if entity.domain == "media_player" else "with_level"
    return result_words(key, percent=round(100 * attributes[attribute] / full))


def names_of(names: Sequence[str]) -> str:
    return some_of([result_words("the_device", name=e) for e in dict.fromkeys(names)], MOST_NAMED)


def told(statuses: Sequence[Status]) -> str:
    """Those in one state share a clause."""
    groups: dict[str, list[str]] = {}
    for each in statuses:
        state = " ".join(filter(None, [each.was, each.state]))
        groups.setdefault(", ".join(filter(None, [state, each.detail])), []).append(each.name)

    def clause(state: str, names: list[str]) -> str:
        last = names[0].lower().split()[-1]
        key = "they_are" if names[1:] or singular(last) != last else "it_is"
        return result_words(key, names=names_of(names), state=state)

    return some_of([clause(*each) for each in groups.items()], MOST_NAMED)


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


class HomeChanged(Result):
    statuses: list[Status]
    sent: list[str]
    """The names of those whose state shows nothing, such as a scene's."""
    reason: str = ""
    """Home Assistant's own, where it refused."""

    @property
    def text(self) -> str:
        parts = [told(self.statuses)] if self.statuses else []
        parts += [result_words("sent_to", names=names_of(self.sent))] if self.sent else []
        why = result_words("home_reason", reason=self.reason) if self.reason else ""
        return f"{_sentence(listed(parts))} {why}".strip()


class HomeState(Result):
    statuses: list[Status]
    """Those that answer the question."""
    answer: bool | None = None
    count: int | None = None
    state: str = ""
    """The one that was asked about, if no device is in it."""

    @property
    def verdict(self) -> bool | None:
        return self.answer

    @property
    def text(self) -> str:
        lead = "" if self.answer is None else result_words("home_yes" if self.answer else "home_no")
        lead = lead if self.count is None else f"{self.count}: "
        parts = [result_words("none_is", state=self.state)] if self.state else []
        return _sentence(lead + listed([*parts, *([told(self.statuses)] if self.statuses else [])]))


class NoSuchDevice(Result):
    words: list[str]
    is_unable: bool = False
    """It is there, but cannot do that."""

    @property
    def text(self) -> str:
        key = "device_unable" if self.is_unable else "device_missing"
        return result_words(key, names=some_of(self.words, conjunction="or"))

    @property
    def is_done(self) -> bool:
        return False


def can_be(entity: Entity, state: str) -> bool:
    return not state or bool(entity.kinds & {*skill_table("home")["can_be"][state].split()})


def answer(entities: Sequence[Entity], states: States, state: str, form: Form) -> HomeState:
    statuses = [Status.of(each, states.get(each.id), in_detail=not state) for each in entities]
    if not state:
        return HomeState(statuses=statuses)
    counts_as = Phrases(skill_table("home")["counts_as"].get(state, state))
    unknown = [each for each in statuses if each.state in UNKNOWN]
    fitting = [each for each in statuses if each.state in counts_as]
    others = [each for each in statuses if each not in (*fitting, *unknown)]
    if form == "is":  # of all of them, so one that does not answer leaves it open
        verdict = False if others else None if unknown else True
        return HomeState(statuses=others or [*fitting, *unknown], answer=verdict)
    return HomeState(
        statuses=[*fitting, *unknown],
        answer=bool(fitting) if form == "any" and (fitting or not unknown) else None,
        count=len(fitting) if form == "count" and fitting else None,
        state=state if others and not fitting else "",
    )
