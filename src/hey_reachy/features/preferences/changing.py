"""Changes settings: checks them, tries them, keeps them, and starts the features again."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from hey_reachy.core.chosen import Changed, ChosenSettings
from hey_reachy.core.errors import AssistantError, WrongField
from hey_reachy.core.lasting import Lasting
from hey_reachy.core.parts import Parts
from hey_reachy.core.settings import AllSettings, WrongSetting
from hey_reachy.features.folders import load_settings, modules_named
from hey_reachy.features.preferences.listing import Shown, listing

MOST_CHARS = 2000


def change(given: Mapping[str, str], parts: Parts, chosen: ChosenSettings) -> None:
    """An empty value brings the default back. After a failure, all is as it was."""
    before = chosen.document.read().values
    values = {name: value.strip() for name, value in given.items()}
    if not (changed := Changed(name for name in values if values[name] != before.get(name, ""))):
        return
    shown = listing(parts[AllSettings], chosen)
    for name in changed:
        _check(name, values, shown)
    after = {name: value for name, value in (before | values).items() if value}
    chosen.apply(after)
    try:
        fresh = load_settings(**parts[AllSettings].flags)
        trial = parts.beside(changed, fresh, *fresh.by_kind.values())
        for file in modules_named("page"):
            trial.call(getattr(file, "try_settings", lambda: None))
        with _stored_unless_it_fails(chosen, after):
            parts[Lasting].restart(lambda: chosen.apply(before))
    except Exception as error:
        chosen.apply(before)
        if isinstance(error, AssistantError):
            raise _at_its_field(error, changed) from error
        raise


@contextmanager
def _stored_unless_it_fails(chosen: ChosenSettings, values: dict[str, str]) -> Iterator[None]:
    """They are stored first, so that none comes into force that a full disk would lose."""
    with chosen.document.editing() as stored:
        before, stored.values = stored.values, values
    try:
        yield
    except Exception:
        with chosen.document.editing() as stored:
            stored.values = before
        raise


def _check(name: str, values: Mapping[str, str], shown: Mapping[str, Shown]) -> None:
    if name not in shown or shown[name].lock:
        raise WrongField(name, "This can be changed only in .env or the environment.")
    if len(values[name]) > MOST_CHARS or not values[name].isprintable():
        raise WrongField(name, f"Give one line of up to {MOST_CHARS} characters.")
    if "[secret]" in values[name]:
        raise WrongField(name, "Type the password again, in place of [secret].")
    if name.endswith("_URL") and values[name]:
        family = f"{name.partition('_')[0]}_"
        for other, each in shown.items():  # or anyone with the page could have a key sent to them
            if each.is_secret and each.in_force and other.startswith(family):
                if each.lock:
                    raise WrongField(name, f"Set this where {other} is set, as that is sent here.")
                if other not in values:
                    raise WrongField(other, "Give this again, as the address has changed.")


def _at_its_field(error: AssistantError, changed: Changed) -> WrongField:
    """The field is the first of the changed settings that the message names."""
    message = error.problem if isinstance(error, WrongSetting) else str(error)
    named = (name for name in re.findall(r"\b[A-Z][A-Z_]+\b", message) if name in changed)
    field = next(named, "" if len(changed) > 1 else min(changed))
    message = message.removeprefix(f"{field}: ").replace("Input should", "It should")
    return WrongField(field, message[:1].upper() + message[1:])
