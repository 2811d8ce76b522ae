"""The tool that takes a change back."""

from dataclasses import dataclass

from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.language.locale import result_words
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.skills.toolbox import built_in


@dataclass(eq=False)
class UndoSkills:
    last_change: LastChange

    @built_in(effect="changes", repeatable=False, is_always_on=True)
    def undo_change(self) -> Result:
        """Take back the last change to a timer, a list or a remembered fact."""
        return Sentence(words=self.last_change.take_back() or result_words("nothing_to_undo"))
