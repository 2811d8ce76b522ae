"""Twenty questions: what to ask next, from the answers so far."""

from collections.abc import Sequence

from hey_reachy.language.locale import table

YES, NO, UNSURE = "y", "n", "?"
MOST_SLIPS = 1  # people and the table may disagree about an answer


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
