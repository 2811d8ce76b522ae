"""Fits the part that tells whether a request is whole, on the scores of the exported reader."""

import random
from functools import cache

from hey_reachy.words.reader import Reader
from hey_reachy.words.sentence_encoder import last_words
from hey_reachy.words.wording import plain
from scripts.training.examples import requests
from scripts.training.fit import fit
from scripts.training.reader.corpora import rows_of
from scripts.training.reader.labelled import drawn, own_lines, own_tools

SENTENCES = {"topv2_train": 3000, "hwu64": 2500, "clinc_train": 2500, "snips": 500}
OWN_SENTENCES, BODY_SENTENCES, TOOL_SENTENCES = 8000, 4000, 2000
SHORT_SENTENCES, VALUES = 4000, 1200
MOST_WORDS, MOST_SHORT_WORDS = 14, 3
HESITATIONS, HESITANT_SHARE = ("um", "uh", "er", "erm", "hmm"), 0.04
USUAL = """yes, no, yeah, nope, okay, sure, stop, cancel, pause, resume, next, skip, quiet, enough,
hello, hi, help, thanks, thank you, sorry, what, why, pardon, louder, quieter, more, again, goodbye,
good night, how are you, who are you, what's up, stop it, stop that, no thanks, yes please,
turn it on, turn it up"""
USUAL_TIMES = 25
SCALE = 0.05  # of the reader's scores, against a word's 1


def cut_short(texts, known_wholes):
    """Each whole, and cut at any word. Some cuts leave a whole request, so odds stay below 1."""
    for text in texts:
        yield text, "whole", 1
        if len(words := text.split()) > 1:
            kept = words[: random.randrange(1, len(words))]
            kept += [random.choice(HESITATIONS)] * (random.random() < HESITANT_SHARE)
            if (cut := " ".join(kept)) not in known_wholes:
                yield cut, "unfinished", 1


def up_to(most_words, texts):
    return sorted({e for e in map(plain, texts) if 0 < len(e.split()) <= most_words})


def examples_from(data):
    """People say short sentences far more often than corpora hold them, and answer with a value."""
    steps = [step for line in [*own_lines()] * 2 for step in drawn(*line).steps]
    own = [step.text for step in steps]
    values = [text for step in steps for role, text in step.pieces if role]
    for_tools = [step.text for tool in own_tools() for step in tool.requests]
    public = [([e["text"] for e in rows_of(data, name)], n) for name, n in SENTENCES.items()]
    for_the_body = [part.text for parts in requests() for part in parts if part.label]
    sources = [(own, OWN_SENTENCES), (for_tools, TOOL_SENTENCES), *public]
    sources.append((for_the_body, BODY_SENTENCES))
    texts = [e for each, n in sources for e in random.sample(up_to(MOST_WORDS, each), n)]
    short = up_to(MOST_SHORT_WORDS, own + for_the_body)
    usual = [each.strip() for each in USUAL.split(",")]
    alone = random.choices(short, k=SHORT_SENTENCES) + usual * USUAL_TIMES
    alone += random.sample(up_to(MOST_SHORT_WORDS, values), VALUES)
    return [*cut_short(texts, {*short, *usual}), *((each, "whole", 1) for each in alone)]


def fit_endings(data):
    random.seed(0)
    examples, vector_of = examples_from(data), cache(Reader().vector)
    fit("endings", examples, vector_of, 0.5, 12_000, last_words, scale=SCALE, blind_share=0)
