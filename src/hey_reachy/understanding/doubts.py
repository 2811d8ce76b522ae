"""When the robot asks before it acts, and when it says that it cannot or does not know."""

from collections.abc import Sequence

from hey_reachy.language.amounts import amounts_in
from hey_reachy.language.locale import phrases, reply
from hey_reachy.language.wording import content_words, plain_words, stems
from hey_reachy.skills.skill import Skill
from hey_reachy.understanding.clause import Clause
from hey_reachy.understanding.moods import Mood
from hey_reachy.understanding.questions import CONFIRM, CONFIRM_NOW
from hey_reachy.understanding.readings import CERTAIN, SURE, Reading
from hey_reachy.understanding.shortlist import OTHER, TALK, may_read
from hey_reachy.understanding.values import named_values

LAST_HOUR = 12
SURELY_THE_ANSWER = 1.0  # a fact's score


def doubt_about(clause: Clause, skill: Skill, others: Sequence[Clause]) -> str:
    """The question to ask before a change, where the words are not plainly an order for now."""
    if skill.effect != "changes":
        return ""
    names = [word for each in skill.parameters.values() for word in each.spoken_name.split()]
    if is_for_later(clause) and not phrases("time_names", "message_names").found_in(names):
        return CONFIRM_NOW
    own = content_words(skill.spoken_name)
    is_banned = any(each.mood == Mood.BAN and own & stems(each.core) for each in others)
    if is_banned and not own & stems(clause.core):  # "no skipping, let the song finish"
        return CONFIRM
    is_bare = clause.mood == Mood.FRAGMENT and not phrases("sign_offs").found_in(clause.core)
    has_company = any(not each.asks for each in others)
    # "The garage" names a thing, and nothing to do with it.
    says_what = (
        phrases("verbs", "on", "off", "directions").found_in(clause.core)
        or named_values(skill, clause.core)
        or amounts_in(clause.core)
    )
    is_a_name = not skill.parameters or len(stems(clause.core)) < 2
    is_doubtful = clause.is_doubtful or (is_bare and (has_company or (is_a_name and not says_what)))
    return CONFIRM if clause.mood == Mood.STATEMENT or is_doubtful else ""


def is_for_later(clause: Clause) -> bool:
    words = plain_words(clause.text)
    for amount in (each for each in amounts_in(words) if each.before in phrases("from_now")):
        is_an_hour = amount.value <= LAST_HOUR and (not amount.unit or amount.unit.isdigit())
        if is_an_hour or amount.unit in phrases("time_units"):
            return True
    return phrases("later").found_in(words)


def refusal_for(reading: Reading) -> str:
    """For a clause that no skill takes. Empty where a model may answer by itself."""
    clause, words = reading.clause, plain_words(reading.clause.text)
    talk, other = reading.probabilities.get(TALK, 0), reading.probabilities.get(OTHER, 0)
    needs_a_tool = other / max(talk + other, 1e-12)
    if clause.mood == Mood.STATEMENT or clause.is_supposed:
        return ""
    if clause.mood == Mood.ORDER and not may_read(clause):
        is_a_promise = phrases("for_good").found_in(words)
        return reply("cannot") if is_a_promise or needs_a_tool >= SURE else ""
    least = 1 - CERTAIN if clause.is_particular else CERTAIN
    is_question = clause.mood == Mood.QUESTION or phrases("telling_verbs").opens(clause.core)
    return reply("unknown" if is_question else "cannot") if needs_a_tool >= least else ""


def answers_plainly(fact: str, score: float, question: str) -> bool:
    """Whether it plainly answers a question such as "where are my keys?"."""
    words = plain_words(question)
    topic = phrases("question_words").removed_from(words)
    is_own = phrases("own").found_in(topic) or any("'" in word for word in topic)
    if topic == words or not is_own:  # unlike "what is jazz?"
        return False
    asked, told = stems(phrases("no_topic").removed_from(topic)), content_words(fact)
    return bool(asked & told) and (asked < told or score >= SURELY_THE_ANSWER)
