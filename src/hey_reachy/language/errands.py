"""Plain commands that carry free words, which no reflex pattern can: timers, facts and profiles."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from hey_reachy.language.timer_requests import Errand, completed, reminder_request, timer_request
from hey_reachy.language.wording import plain, some_of

ONE_BY_ONE = "I forget one fact at a time. The page lists them all."

_POLITE_START = re.compile(
    r"(?i)^(?:(?:please|hey|ok|okay|oh|so|um|uh|now|and|also|just|actually|no(?=,)|let's|reachy"
    r"|(?:can|could|would|will) you|i (?:want|need) you to|i(?:'d| would) like you to"
    r"|go ahead and)\b[\s,.!]*)+"
)
# Without a comma, "for me" and the robot's name may be part of a fact.
_POLITE_END = re.compile(r"(?i)(?:[ ,.]+(?:please|thanks|thank you)|, (?:reachy|will you))+$")
_REMEMBER = re.compile(
    r"(?i)(?:remember|memori[sz]e|keep in mind|(?:don't|do not) forget|(?:make|take) a note"
    r"|note(?= that))(?: this(?=[,:])| for me)?[,:]? (?P<that>(?:that|of)[,:]? )?+(?P<fact>.+)"
)
_NO_FACT = re.compile(
    r"(?i)(?:me|it|this|that|for later|my \w+|the time .*|(?:when|how|what|who|where|why)\b[^:]*)"
)
_FORGET = re.compile(
    r"(?i)forget (?P<plainly>that |(?:what|everything|anything) .{0,20}about |(?=my ))?"
    r"(?:about )?(?P<query>[^,;]+)"
)
_FORGET_ALL = re.compile(r"forget (?:everything|all)(?: .{0,20}(?:about me|told you|you know))?")
_RECALL = re.compile(
    r"(?:what|which facts) do you remember(?: about (?:me|(.+)))?"
    r"|what do you know about me|what (?:have i told|did i tell) you(?: to remember| about (.+))"
)
_SWITCHES = ("switch", "change", "swap", "become", "turn", "activate", "load", "use")
_A_PROFILE = r"(?:profile|personality|persona)"
_PROFILE = re.compile(
    r"(?:(?P<verb>switch|change|swap|go|turn|use|load|activate|select|set|be|become|act like)"
    r"(?: back| over)?(?: (?P<to>to|into))?(?: (?:the|your|an?|my))? )?"
    rf"(?P<marked>{_A_PROFILE} (?:back )?to (?:(?:the|an?) )?)?"
    rf"(?P<name>.{{1,64}}?)(?P<word> {_A_PROFILE}| mode)?"
)
_WHICH_PROFILES = re.compile(
    rf"(?:switch|change)(?: to)?(?: (?:your|a different|another))? {_A_PROFILE}s?"
    r"|(?:list (?:the|your)|what|which) (?:profiles|personalities)(?: do you have| are there)?"
)


@dataclass(frozen=True)
class Errands:
    knows_of: Callable[[str], bool]
    """Whether a stored fact matches these words."""
    profile_names: Callable[[], Collection[str]]

    def read(self, request: str) -> Errand | str | None:
        """A call, words to say back, or None where the request is no errand."""
        said = _bare(request)
        command = re.sub(r"(?i)[ ,]+(?:for me|reachy)$", "", said)
        return (
            reminder_request(said)
            or timer_request(command)
            or self._fact(said)
            or self._profile(plain(command.replace("_", " ")))
        )

    def finish(self, request: str, question: str, answer: str) -> Errand | None:
        """The errand that waited for this answer."""
        whole = completed(re.sub(r"(?i) for me$", "", _bare(request)), question, _bare(answer))
        return errand if whole and isinstance(errand := self.read(whole), Errand) else None

    def _fact(self, said: str) -> Errand | str | None:
        if found := _REMEMBER.fullmatch(said):
            timed = found["fact"].startswith("to ") and reminder_request(
                f"remind me {found['fact']}"
            )
            if isinstance(timed, Errand):
                return timed
            is_fact = not _NO_FACT.fullmatch(found["fact"]) or (
                found["that"] and "," in found["fact"]
            )
            return Errand("remember", {"fact": found["fact"]}) if is_fact else None
        if found := _RECALL.fullmatch(plain(said)):
            return Errand("recall", {"query": found[1] or found[2] or ""})
        if _FORGET_ALL.fullmatch(plain(said)):
            return ONE_BY_ONE
        if found := _FORGET.fullmatch(said):  # "forget the nod" takes a request back
            is_meant = found["plainly"] is not None or self.knows_of(found["query"])
            return Errand("forget", {"query": found["query"]}) if is_meant else None
        return None

    def _profile(self, text: str) -> Errand | str | None:
        if re.fullmatch(r"be yourself(?: again)?|(?:go|switch) back to default", text):
            return Errand("switch_profile", {"name": "default"})
        if _WHICH_PROFILES.fullmatch(text):
            names = [name.replace("_", " ") for name in self.profile_names()]
            return f"I can switch to {some_of(names, 8, 'or')}."
        found = _PROFILE.fullmatch(text)
        # "Be a pirate" may ask only for an act.
        if not found or not (found["marked"] or found["word"] or found["verb"] in _SWITCHES):
            return None
        for name in self.profile_names():
            if plain(name.replace("_", " ")).replace(" ", "") == found["name"].replace(" ", ""):
                return Errand("switch_profile", {"name": name})
        is_meant = found["marked"] or (found["to"] and found["word"] not in (None, " mode"))
        return Errand("switch_profile", {"name": found["name"]}) if is_meant else None


def _bare(request: str) -> str:
    words = " ".join(request.replace("\u2019", "'").split())
    return _POLITE_END.sub("", _POLITE_START.sub("", words).rstrip(" .!?"))
