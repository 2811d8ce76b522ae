"""A plan, as data. Making one moves nothing and says nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from hey_reachy.words.reader import Clause

ANSWER_SECONDS = 60.0  # a later "yes" may be meant for something else
Arguments = dict[str, Any]
Length = Literal["sentence", "paragraph", "story"]


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Consent:
    """A yes to a question. The gate judges whether it is enough."""

    things: tuple[str, ...] = ()
    """The ids of those that the question was about."""
    is_for_always: bool = False


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Arguments = field(default_factory=dict)
    """As they were said. Events show them, and a model writes them."""
    consent: Consent | None = None
    values: Annotated[Any, Field(exclude=True)] = field(default=None, compare=False)
    """The same in the skill's own types, such as moments and ids. The deed is done from these."""
    lasts: str = ""
    """Such as "for an hour". Once the call is done, its ending is stored for then."""


@dataclass(frozen=True)
class Finding:
    words: str
    verdict: bool | None = None
    """Its yes or no, where it is a clear one."""


@dataclass(frozen=True)
class Lookup:
    """Calls that only read, and one reply from all their typed results."""

    calls: tuple[Call, ...]
    reply_to: Callable[[Sequence[Any]], Finding]
    is_guess: bool = False
    """Some words were not understood, so a large model would do better."""


@dataclass(frozen=True)
class Option:
    words: str
    call: Call


@dataclass(frozen=True)
class Ask:
    """A question back. The call waits for the answer."""

    question: str
    call: Call
    missing: str = ""
    """The value that is asked for. With none, the answer is yes or no."""
    options: tuple[Option, ...] = ()
    """The answer names one of these instead. "Both" means `call`, if that has arguments."""
    takes_any_answer: bool = False
    """As in a game, where "no" is an answer, and calls nothing off."""
    things: tuple[str, ...] = ()
    """The ids of those that the gate asks about."""
    needs_a_hand: bool = False
    waiting: tuple[Call, ...] = ()
    """Later calls of the request, about which the gate must ask too."""
    is_a_doubt: bool = False
    """It asks only whether the words were understood."""
    when: str = ""
    """The order waits or lasts, and so do the calls that the answer leads to."""

    def agreed(self, *, for_always: bool = False) -> tuple[Call, ...]:
        return (replace(self.call, consent=Consent(self.things, for_always)), *self.waiting)


@dataclass(frozen=True)
class If:
    """What the check finds is said. Only a clear yes or no leads on."""

    check: tuple["Step", ...]
    wanted: bool
    then: tuple["Step", ...]


@dataclass(frozen=True)
class Choose:
    """The model chooses one of these skills, as REFLEXES=0 asks. The likeliest is first."""

    skills: tuple[str, ...]
    words: str
    then: Callable[[str], tuple["Step", ...]]


@dataclass(frozen=True)
class Talk:
    """The model answers, with no tool."""

    words: str
    length: Length = "sentence"


@dataclass(frozen=True)
class Converse:
    """A large model takes the whole request, and calls tools itself."""

    prompt: str
    likely: tuple[str, ...] = ()
    """The skills to show it, where it cannot be shown all."""
    forbidden: frozenset[str] = frozenset()
    doubtful: frozenset[str] = frozenset()
    """These run only once the user has said yes."""
    is_order: bool = True
    expected: tuple[str, ...] = ()
    """The calls that would complete the request, where that is plain."""
    clauses: int = 1
    unless_a_tool_ran: str = ""
    """For a request that only a tool can meet: what is said in place of an invented answer."""
    only: str = ""
    """The task is done by exactly one call of this tool."""
    length: Length = "sentence"


Step = Say | Call | Lookup | Ask | If | Choose | Talk | Converse
Steps = tuple[Step, ...]
Stage = Literal["given", "follow-up", "sentences", "reader", "model"]
Manner = Literal["order", "question", "unclear"]


@dataclass(frozen=True)
class Plan:
    stage: Stage
    steps: Steps
    manner: Manner = "order"
    """How the request was put. The gate lets a question do less."""
    clauses: tuple[Clause, ...] = ()
    """As the reader read them, for `explain`."""
