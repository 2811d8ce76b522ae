"""The games. Each turn asks a question, whose call holds all that the next turn needs."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from hey_reachy.skills.built_in import SkillGroup, built_in
from hey_reachy.skills.plan import Arguments, Ask, Call
from hey_reachy.skills.result import Question, Result, Sentence
from hey_reachy.words.locale import Phrases, own_phrases, phrases, result_words, table
from hey_reachy.words.wording import listed, plain, plain_words, stem

YES, NO, UNSURE = "y", "n", "?"
MOST_SLIPS = 1  # people and the table may disagree about an answer
SAME_SPELLING = 0.84  # the recogniser spells names its own way
FEWEST_LETTERS_TO_VARY = 5
QUIZ_QUESTIONS = 10
MOST_GUESSES = 20


def next_question(answers: Sequence[str]) -> tuple[str, bool] | None:
    """A trait to ask about, or a thing to guess, and whether it is a guess. None if it is stuck.

    It follows from the answers alone, so that a game need store nothing else.
    """
    traits = {name: set(each.split()) for name, each in table("guessing")["things"].items()}
    slips, unasked = dict.fromkeys(traits, 0), list(table("guessing")["questions"])
    asked: tuple[str, bool] | None = None
    for answer in (*answers, None):
        if not (slips := {name: count for name, count in slips.items() if count <= MOST_SLIPS}):
            return None
        best = [name for name in slips if slips[name] == min(slips.values())]
        sides = {trait: sum(trait in traits[name] for name in best) for trait in unasked}
        trait = min(unasked, key=lambda each: abs(2 * sides[each] - len(best)), default="")
        asked = (trait, False) if 0 < sides.get(trait, 0) < len(best) else (best[0], True)
        if asked[1]:
            del slips[best[0]]
            continue
        unasked.remove(trait)
        for name in slips if answer in (YES, NO) else ():
            slips[name] += (trait in traits[name]) != (answer == YES)
    return asked


@dataclass(frozen=True)
class Riddle:
    question: str
    answers: list[str]
    """The first is the one that is told."""

    def is_answered_by(self, words: str) -> bool:
        said = plain_words(words)
        if own_phrases("games", "hedging").found_in(said):
            return False
        answers = (phrases("determiners").after_leading(plain_words(each)) for each in self.answers)
        return any(_holds(said, answer) for answer in answers)


def riddles_on(topic: str, seed: int) -> list[Riddle]:
    """In the same order for the same seed, so that a game need store no more than that."""
    wanted = (each for name, each in table("quiz").items() if topic in ("", name))
    rows = [row for each in wanted for row in each["questions"]]
    shuffled = random.Random(seed).sample(rows, len(rows))
    return [Riddle(question, answers) for question, *answers in shuffled]


def _holds(said: list[str], answer: list[str]) -> bool:
    wanted = " ".join(map(stem, answer))
    runs = (" ".join(map(stem, said[at : at + len(answer)])) for at in range(len(said)))
    if len(wanted) < FEWEST_LETTERS_TO_VARY:
        return wanted in runs
    return any(SequenceMatcher(None, run, wanted).ratio() >= SAME_SPELLING for run in runs)


class GameTurn(Question):
    """The robot goes on listening for as long as these last."""


class GameSkills(SkillGroup):
    table = "games"

    @built_in(
        effect="reads",
        is_open_to_guests=True,
        repeatable=False,
        is_on="unless switched off",
        takes={"topic": "name"},
    )
    def play_quiz(
        self, topic: str = "", answer: str = "", seed: int = 0, asked: int = 0, score: int = 0
    ) -> Result:
        """Play a quiz. To begin, give only a topic, or nothing."""
        topics, words = table("quiz"), plain(topic).split()
        known = next((e for e in topics if Phrases(topics[e]["names"]).found_in(words)), "")
        riddles = riddles_on(known, seed := seed or random.randrange(1, 2**31))[:QUIZ_QUESTIONS]
        if not 0 < asked <= len(riddles):
            key = "no_such_topic" if topic and not known else "quiz_begins"
            said, asked = result_words(key, topics=listed(list(topics))), 0
        elif _gives_up(answer):
            return Sentence(words=result_words("quiz_ends", score=score, asked=asked - 1))
        elif riddles[asked - 1].is_answered_by(answer):
            said, score = result_words("quiz_right"), score + 1
        else:
            said = result_words("quiz_wrong", answer=riddles[asked - 1].answers[0])
        if asked == len(riddles):
            return Sentence(words=f"{said} {result_words('quiz_ends', score=score, asked=asked)}")
        state = {"topic": known, "seed": seed, "asked": asked + 1, "score": score}
        return _turn(f"{said} {riddles[asked].question}", "play_quiz", state)

    @built_in(effect="reads", is_open_to_guests=True, repeatable=False, is_on="unless switched off")
    def play_twenty_questions(self, answer: str = "", answers: str = "") -> Result:
        """Play twenty questions, in which the robot guesses. To begin, give nothing."""
        answers, said = answers[:MOST_GUESSES], "" if answer else result_words("guessing_begins")
        if _gives_up(answer):
            return Sentence(words=result_words("guessing_ends"))
        if answer and (mark := _mark_for(answer)):
            last = next_question(answers)
            if last and last[1] and mark == YES:
                return Sentence(words=result_words("guessed", count=len(answers) + 1))
            answers += mark
        elif answer:
            said = result_words("say_yes_or_no")
        if len(answers) >= MOST_GUESSES or not (asked := next_question(answers)):
            return Sentence(words=result_words("not_guessed"))
        name, is_a_guess = asked
        questions = table("guessing")["questions"]
        question = result_words("guess", thing=name) if is_a_guess else questions[name]
        return _turn(f"{said} {question}".strip(), "play_twenty_questions", {"answers": answers})


def _turn(question: str, tool: str, state: Arguments) -> Result:
    return GameTurn(ask=Ask(question, Call(tool, state), "answer", takes_any_answer=True))


def _gives_up(answer: str) -> bool:
    return own_phrases("games", "quitting").found_in(plain_words(answer))


def _mark_for(answer: str) -> str:
    words = plain_words(answer)
    if own_phrases("games", "unsure").found_in(words):
        return UNSURE
    if phrases("negations", "no").found_in(words):
        return NO
    is_yes = phrases("yes").found_in(words) or own_phrases("games", "agreeing").found_in(words)
    return YES if is_yes else ""
