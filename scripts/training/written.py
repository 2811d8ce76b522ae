"""Draws labelled sentences from files of lines with alternatives, such as effects.txt."""

import random
import re
from collections import defaultdict

from scripts.training.examples import FOLDER
from scripts.training.reader.labelled import lines_of, pieces_of

MADE_UP_SHARE = 0.15


class Lines:
    def __init__(self, name, open_parts):
        """A made-up word may stand for one of `open_parts`, as owners have words of their own."""
        self._parts, self._open_parts, self.labelled = defaultdict(list), open_parts, []
        for heading, line in lines_of(FOLDER / name):
            if heading.startswith("= "):
                self._parts[heading[2:]].append(line)
            else:
                self.labelled.append((heading, line))

    def drawn(self, line, marked=lambda name, text: text):
        """`marked` may write a part in another way."""
        while re.search(r"\([^()]*\)", line):
            line = re.sub(r"\(([^()]*)\)", lambda found: random.choice(found[1].split("|")), line)

        def part(found):
            is_made_up = found[1] in self._open_parts and random.random() < MADE_UP_SHARE
            text = made_up_word() if is_made_up else random.choice(self._parts[found[1]])
            return marked(found[1], self.drawn(text, marked))

        return " ".join(re.sub(r"\{(\w+)\}", part, line).split())


def made_up_word():
    return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(3))


def sensor_questions(draws, chatter):
    """Each is its words with their roles, and its labels. A word of `chatter` has no role."""

    def marked(name, text):
        if name == "limit":
            return "[limit {}] {}".format(*text.partition(" ")[::2]).replace("degrees", "[degrees]")
        return text if name in ("then", "above", "below") else f"[{text}]"

    leads = "can you tell me,do you know,please,hey,so,ok,um,i wonder,just,quick question,sorry,no"
    tails = "please,thanks,for me,again,exactly,actually,roughly,do you know,by any chance,though"
    tails += ",i mean,or what,before 7,since 9,at 11,in here"
    lines = Lines("sensor_questions.txt", ("room", "thing", "door", "measure", "stuff", "event"))
    for heading, line in lines.labelled:
        labels = dict(each.split("=") for each in heading.split())
        # A line with more wordings is drawn more often, and so is one that tells high from low.
        weight = max(4, line.count("|")) ** 0.5 * (2 if "extreme" in labels else 1)
        for _ in range(round(draws * weight)):
            text = re.sub(r"\[(?!limit |rows )", "[name ", lines.drawn(line, marked))
            words = [(w, role or "wording") for role, part in pieces_of(text) for w in part.split()]
            for added, is_first in ((leads, True), (tails, False)):
                more = [(each, "wording") for each in random.choice(added.split(",")).split()]
                if random.random() < 0.15:
                    more = [
                        (each, "wording" if each.isdigit() else None)
                        for each in random.choice(chatter).split()
                    ]
                elif random.random() > 0.12:
                    more = []
                words = more + words if is_first else words + more
            if random.random() < MADE_UP_SHARE:
                words.insert(random.randint(0, len(words)), (made_up_word(), "name"))
            yield words, labels
