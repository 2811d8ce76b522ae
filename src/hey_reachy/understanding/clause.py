"""One clause of a request."""

from dataclasses import dataclass, field

from hey_reachy.language.locale import phrases, reply
from hey_reachy.language.wording import plain_words, words_in
from hey_reachy.understanding.moods import Mood, is_past

ASKING = (Mood.ORDER, Mood.WISH, Mood.FRAGMENT, Mood.QUESTION)


@dataclass(eq=False)
class Clause:
    start: int
    end: int
    """In characters."""
    mood: Mood
    core: list[str]
    """Its plain words, from the verb on."""
    lead: list[str]
    """The joins, politeness and words of correction before it."""
    follows_a_pause: bool = False
    text: str = ""
    context: str = ""
    corrections: list[str] = field(default_factory=list)
    condition: "Clause | None" = None
    is_supposed: bool = False
    is_doubtful: bool = False
    """It has an order's form, but its company suggests that it is none."""
    follows_a_move: bool = False

    @property
    def gist(self) -> str:
        """Without the message that an order may carry."""
        if self.is_a_message:
            return reply("a_message", words=" ".join(self.core[:2]))
        words = words_in(self.text)
        said, subjects = [word.plain for word in words], phrases("subjects", "determiners")
        that = (n for n in range(2, len(said)) if said[n] in phrases("that"))
        end = next((n for n in that if subjects.length_at(said, n + 1)), len(said))
        end = min(end, phrases("quoting").index_in(said))
        has_message = 0 < end < len(said) and self.mood == Mood.ORDER
        return self.text[: words[end - 1].end] if has_message else self.text

    @property
    def is_a_message(self) -> bool:
        """As "tell Sam" is, and "tell me" is not."""
        is_to_another = not phrases("speakers", "determiners", "pronouns").length_at(self.core, 1)
        return self.mood == Mood.ORDER and phrases("messaging").opens(self.core) and is_to_another

    @property
    def is_unmeant(self) -> bool:
        """A ban, a story, a supposition, or a question about the past."""
        if self.mood == Mood.QUESTION:
            return self.is_supposed or phrases("past_questions").opens(self.core)
        is_story = self.mood == Mood.STATEMENT and is_past(self.core)
        return is_story or self.is_supposed or self.mood in (Mood.BAN, Mood.QUOTE)

    @property
    def is_particular(self) -> bool:
        """Whether it is about this household or this moment."""
        words = phrases("how_to").removed_from(plain_words(self.text))
        is_singled_out = (
            phrases("question_words").opens(words)
            and phrases("singling_out").found_in(words)
            and not phrases("not_singling_out").found_in(words)
        )
        points = phrases("pointing").found_in(words) and not is_singled_out
        return points or phrases("particular").found_in(words)

    @property
    def may_be_general(self) -> bool:
        """A question that may be about the world, such as "what is a thermostat?"."""
        is_general = phrases("generalising").found_in(plain_words(self.text))
        return self.mood == Mood.QUESTION and (is_general or not self.is_particular)

    @property
    def asks(self) -> bool:
        return self.mood in ASKING
