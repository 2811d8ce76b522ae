"""What a model's reply may be, and when it may be spoken.

It may not hold a number that the model was not given, a deed that was not done, or a promise.
"""

import asyncio
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from strands.hooks import AfterModelCallEvent, BeforeModelCallEvent

from hey_reachy.skills.plan import Call
from hey_reachy.words.locale import phrases
from hey_reachy.words.prose import LONGEST_REPLY_CHARS, clean_reply, plain_prose, sentences_of
from hey_reachy.words.wording import plain_words

# A moment for a closing think tag, or a tool call, to show that a sentence was no reply.
SETTLE_SECONDS = 0.08
TELLING_CHARS = 240  # reasoning shows its manner by then, and a story may hold any word
_MARKUP = re.compile(r"[<{\[`|]")
# A chat template may open the think tag itself, so reasoning can only be told by its manner.
_THINKING_ALOUD = re.compile(
    r"\b(?:user|tools?|function|request)\b|^\W*(?:okay|ok|alright|hmm+|so|first|wait|let me|let's"
    r"|(?:i|we) (?:need|should|must|have to))\b",
    re.IGNORECASE,
)
LEAST_PHRASE_WORDS = 3


@dataclass(frozen=True)
class Length:
    most_chars: int
    most_tokens: int


SENTENCE = Length(LONGEST_REPLY_CHARS, 64)
STORY = Length(3000, 600)
LENGTHS = {"sentence": SENTENCE, "paragraph": Length(900, 220), "story": STORY}


def is_grounded(reply: str, sources: Iterable[str]) -> bool:
    """Whether each of its numbers is one from the sources, perhaps rounded."""
    text = " ".join(sources)
    known = [float(number) for number in _numbers(text)]
    known += [int(hour) % 12 or 12 for hour in re.findall(r"[T ](\d\d):\d\d", text)]
    return all(
        any(abs(float(said) - each) <= 0.501 * 10 ** -len(said.partition(".")[2]) for each in known)
        for said in _numbers(re.sub(r"(?<=\d),(?=\d{3}\b)", "", reply).replace("minus ", "-"))
    )


def honest_part(reply: str, *, has_acted: bool) -> str:
    """Without the sentences in which it is no robot, or claims or promises what no tool did."""
    kept = []
    for sentence in sentences_of(reply):
        words = plain_words(sentence)
        if not (phrases("not_the_robot").found_in(words) or (_claims(words) and not has_acted)):
            kept.append(sentence)
    return " ".join(kept)


def admits_it_cannot(reply: str) -> bool:
    return reply.endswith("?") or phrases("admitting", "negations").found_in(plain_words(reply))


def _claims(words: list[str]) -> bool:
    leads = phrases("deed_claims", "passive_claims")
    starts = (at + length for at in range(len(words)) if (length := leads.length_at(words, at)))
    return any(phrases("deeds").length_at(words, at) for at in starts)


def _numbers(text: str) -> list[str]:
    return re.findall(r"(?:(?<![\w:])-)?(?<![A-SU-Za-z\d.])\d+(?:\.\d+)?", text)


def written_calls(text: str) -> tuple[Call, ...]:
    calls = []
    start = text.find("{")
    while start >= 0:
        try:
            value, end = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError):
            value, end = None, start + 1
        if call := _as_call(value):
            calls.append(call)
        # A call may be wrapped, as in {"function": {...}}, so look inside what is not one.
        start = text.find("{", end if call else start + 1)
    return tuple(calls)


def _as_call(value: Any) -> Call | None:
    match value:
        case {"name": str(name), "arguments": dict(arguments)}:
            return Call(name, arguments)
        case {"name": str(name), "parameters": dict(arguments)}:
            return Call(name, arguments)
    return None


@dataclass(eq=False)
class EarlySpeech:
    """Passes on each finished phrase while the model is still writing.

    It runs on the agent's event loop. What it holds back is judged with the whole reply.
    """

    say: Callable[[str], None]
    trim: Callable[[str], str]
    length: Length = SENTENCE
    _written: str = ""
    _said: str = ""
    _timer: asyncio.TimerHandle | None = None

    def begin(self, event: BeforeModelCallEvent) -> None:
        self._written = self._said = ""

    def __call__(self, data: str = "", **_: Any) -> None:
        """The agent's callback handler, which gets each piece of text."""
        self._written += data
        if data and self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(SETTLE_SECONDS, self._pass_on)

    def pause(self, event: AfterModelCallEvent) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def rest_of(self, reply: str) -> str:
        """What has not been said yet."""
        return reply.removeprefix(self._said).strip()

    def whole_sentences(self) -> str:
        """Of what the model has written so far."""
        prose = self._prose()
        # "21." may be the start of "21.5", unless a space has followed it.
        last_may_go_on = re.search(r"\d\.$", self._written) is not None
        whole = sentences_of(prose if last_may_go_on else f"{prose} And")[:-1]
        return clean_reply(" ".join(whole), self.length.most_chars)

    def _first_phrases(self) -> str:
        """Of a first sentence that is not finished, up to where a speaker could take a breath.

        Each part is at least as long as all before it, as the model writes faster than we speak.
        """
        words, said = self._prose()[: self.length.most_chars].split(), len(self._said.split())
        is_small = [word.lower() in phrases("small_words") for word in words]
        # A sentence on itself may turn out to claim a deed.
        is_held = phrases("speaker").found_in(plain_words(" ".join(words)))
        for count in range(len(words) - 1, max(LEAST_PHRASE_WORDS, 2 * said) - 1, -1):
            begins_a_phrase = is_small[count] and not (is_small[count - 1] or is_held)
            if begins_a_phrase or words[count - 1].endswith(","):
                return " ".join(words[:count])
        return ""

    def _prose(self) -> str:
        """Empty where it may be reasoning or markup."""
        written = re.sub(r"(?s)^\s*<think>.*?</think>", "", self._written)
        is_doubtful = _MARKUP.search(written) or _THINKING_ALOUD.search(written[:TELLING_CHARS])
        return "" if is_doubtful else plain_prose(written)

    def _pass_on(self) -> None:
        self._timer = None
        finished = self.trim(self.whole_sentences() or self._first_phrases())
        if finished.startswith(self._said) and (new := self.rest_of(finished)):
            self._said = finished
            self.say(new)
