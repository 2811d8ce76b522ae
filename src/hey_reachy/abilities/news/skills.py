"""The tool for the news."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import HttpUrl

from hey_reachy.abilities.news.feeds import Story, stories_in
from hey_reachy.skills.built_in import SkillGroup, daily_job
from hey_reachy.skills.plan import Ask, Call, Steps
from hey_reachy.skills.result import Question, Result, Sentence
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import result_words
from hey_reachy.words.moments import time_words
from hey_reachy.words.number_words import ordinal
from hey_reachy.words.wording import content_words

AT_A_TIME = 3


class Headlines(Result):
    stories: list[Story]

    @property
    def text(self) -> str:
        said, source = [], ""
        for story in self.stories:
            key = "headline" if story.source == source else "headline_from"
            source, headline = story.source, story.headline.rstrip(".!?")
            said.append(result_words(key, source=source, headline=headline))
        return " ".join(said)


@dataclass(eq=False)
class NewsSkills(SkillGroup):
    table = "news"
    feeds: Sequence[HttpUrl]
    _told: list[Story] = field(default_factory=list)
    _waiting: list[Story] = field(default_factory=list)

    def _bind(self, wording: Wording) -> Steps:
        step = wording.way("", "next", "more") if wording.last_tool == "read_news" else ""
        if step == "more" or wording.asked_for:
            return (Call("read_news", {"step": "more", "about": wording.take_all()}),)
        if step:
            wording.take_all()
            return (Call("read_news", {"step": step}),)
        when = time_words(" ".join(each.text for each in wording.unused if each.role == "time"))
        if when and not when.is_past:
            wording.take("time")
        about = wording.words("text", "name", "place")
        return (Call("read_news", {"about": about} if about else {}),)

    @daily_job(effect="reads", bind=_bind)
    def read_news(
        self, about: str = "", step: Literal["headlines", "next", "more"] = "headlines"
    ) -> Result:
        """Read the news headlines.

        Args:
            about: optional, a topic or a source
            step: optional: next for further headlines, or more for the story behind one
        """
        if not self.feeds:
            return Sentence(words=result_words("no_feeds"))
        if step == "more" and self._told:
            return self._more(about)
        if step != "next" or not self._told:
            wanted = content_words(about) if step == "headlines" else frozenset()
            self._waiting = [each for each in stories_in(self.feeds) if wanted <= _words_of(each)]
        if not self._waiting:
            key = "no_more_news" if step == "next" else "no_such_news" if about else "no_news"
            return Sentence(words=result_words(key, about=about))
        self._told, self._waiting = self._waiting[:AT_A_TIME], self._waiting[AT_A_TIME:]
        return Headlines(stories=self._told)

    def _more(self, about: str) -> Result:
        """It is named by its place in the row, or by a word of its headline."""
        asked, scores = content_words(about), []
        for number, story in enumerate(self._told, 1):
            last = result_words("last_story") if story is self._told[-1] else ""
            by_place = len(asked & content_words(f"{ordinal(number)} {last}"))
            scores.append(2 * by_place + len(asked & content_words(story.headline)))
        if scores.count(max(scores)) > 1:
            ask = Ask(result_words("which_story"), Call("read_news", {"step": "more"}), "about")
            return Question(ask=ask)
        summary = self._told[scores.index(max(scores))].summary
        return Sentence(words=summary.rstrip("?") or result_words("no_summary"))


def _words_of(story: Story) -> frozenset[str]:
    return content_words(f"{story.source} {story.headline} {story.summary}")
