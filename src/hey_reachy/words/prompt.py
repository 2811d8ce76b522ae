"""Puts together what the model is told. The words are in the locale's prompts.toml."""

import json
import logging
from collections.abc import Collection, Sequence
from datetime import datetime

from strands.types.tools import ToolSpec

from hey_reachy.words.locale import table
from hey_reachy.words.wording import listed

log = logging.getLogger(__name__)

MAX_REQUEST_CHARS = 2000
MAX_OUTCOME_CHARS = 1000
MAX_FACT_CHARS = 400
MAX_SMALL_PROFILE_CHARS = 2000  # a small machine takes 15 s to read these
CHARS_A_TOKEN = 3  # few, as in JSON
ROOM_CHARS = 15_000  # the longest history, request, tool result and reply


def told(key: str, **values: object) -> str:
    return str(table("prompts")[key]).format(**values)


def system_prompt(
    identity: str, tools: Collection[str], emotion_names: Sequence[str], *, is_small: bool
) -> str:
    """The same bytes for every wake, so that a model server can cache it."""
    able = [each for each in table("prompts")["abilities"] if set(each["tools"].split()) & {*tools}]
    if is_small:
        if len(identity) > MAX_SMALL_PROFILE_CHARS:
            identity = identity[:MAX_SMALL_PROFILE_CHARS].rpartition(" ")[0] + "\n"
        abilities = listed([told("talking"), *(each["small"] for each in able)])
        return f"{identity} {told('small_abilities', abilities=abilities)} {told('small_rules')}"
    if able:
        identity += " " + told("large_abilities", abilities=listed([e["large"] for e in able]))
    rules = [each.get("rule", "").format(emotions=", ".join(emotion_names)) for each in able]
    return "\n".join(filter(None, [identity, told("large_rules"), *rules]))


def warn_if_tight(system: str, tools: Sequence[ToolSpec], context_tokens: int) -> int:
    """Returns the tokens that the fullest wake may need. Ollama cuts a longer prompt in silence."""
    needed = (len(system) + len(json.dumps(tools)) + ROOM_CHARS) // CHARS_A_TOKEN
    if needed > context_tokens:
        log.warning("A wake may need %d tokens of context. Raise OLLAMA_CONTEXT_TOKENS.", needed)
    return needed


def with_clock(prompt: str) -> str:
    """The clock changes, so it comes after all that a server may have cached."""
    return f"{prompt}\n{told('clock', now=datetime.now())}"


def with_facts(prompt: str, facts: Sequence[str]) -> str:
    """Beside the request, since they differ from wake to wake."""
    quoted = " ".join(json.dumps(fact[:MAX_FACT_CHARS], ensure_ascii=False) for fact in facts)
    return f"{told('facts', facts=quoted)}\n{prompt}" if facts else prompt


def fitted(text: str, limit: int) -> str:
    """Text that the model's context has room for, with a visible note if some was cut."""
    if len(text) <= limit:
        return text
    log.warning("A text of %d characters was cut to %d for the model.", len(text), limit)
    return f"{text[:limit]} {told('cut', shown=limit, whole=len(text))}"
