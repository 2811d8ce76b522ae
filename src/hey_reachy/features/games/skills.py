"""The games. Each turn asks a question, whose call holds all that the next turn needs."""

import random

from hey_reachy.features.games import guessing, quiz
from hey_reachy.language.locale import own_phrases, phrases, result_words, table
from hey_reachy.language.wording import listed, plain, plain_words
from hey_reachy.skills.plan import Arguments, Ask, Call
from hey_reachy.skills.result import Question, Result, Sentence
from hey_reachy.skills.toolbox import built_in

QUIZ_QUESTIONS = 10
MOST_GUESSES = 20


class GameTurn(Question):
    """The robot goes on listening for as long as these last."""


class GameSkills:
    @built_in(
        effect="reads",
        is_open_to_guests=True,
        repeatable=False,
        is_in_every_profile=True,
        takes={"topic": "name"},
    )
    def play_quiz(
        self, topic: str = "", answer: str = "", seed: int = 0, asked: int = 0, score: int = 0
    ) -> Result:
        """Play a quiz. To begin, give only a topic, or nothing."""
        known = quiz.topic_named(plain(topic)) or ""
        riddles = quiz.riddles_on(known, seed := seed or random.randrange(1, 2**31))[
            :QUIZ_QUESTIONS
        ]
        if not 0 < asked <= len(riddles):
            key = "no_such_topic" if topic and not known else "quiz_begins"
            said, asked = result_words(key, topics=listed(quiz.topics())), 0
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

    @built_in(effect="reads", is_open_to_guests=True, repeatable=False, is_in_every_profile=True)
    def play_twenty_questions(self, answer: str = "", answers: str = "") -> Result:
        """Play twenty questions, in which the robot guesses. To begin, give nothing."""
        answers, said = answers[:MOST_GUESSES], "" if answer else result_words("guessing_begins")
        if _gives_up(answer):
            return Sentence(words=result_words("guessing_ends"))
        if answer and (mark := _mark_for(answer)):
            last = guessing.next_question(answers)
            if last and last[1] and mark == guessing.YES:
                return Sentence(words=result_words("guessed", count=len(answers) + 1))
            answers += mark
        elif answer:
            said = result_words("say_yes_or_no")
        if len(answers) >= MOST_GUESSES or not (asked := guessing.next_question(answers)):
            return Sentence(words=result_words("not_guessed"))
        name, is_a_guess = asked
        question = (
            result_words("guess", thing=name)
            if is_a_guess
            else table("guessing")["questions"][name]
        )
        return _turn(f"{said} {question}".strip(), "play_twenty_questions", {"answers": answers})


def _turn(question: str, tool: str, state: Arguments) -> Result:
    return GameTurn(ask=Ask(question, Call(tool, state), "answer", takes_any_answer=True))


def _gives_up(answer: str) -> bool:
    return own_phrases("games", "quitting").found_in(plain_words(answer))


def _mark_for(answer: str) -> str:
    words = plain_words(answer)
    if own_phrases("games", "unsure").found_in(words):
        return guessing.UNSURE
    if phrases("negations", "no").found_in(words):
        return guessing.NO
    is_yes = phrases("yes").found_in(words) or own_phrases("games", "agreeing").found_in(words)
    return guessing.YES if is_yes else ""
