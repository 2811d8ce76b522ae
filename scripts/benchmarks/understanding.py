"""Plans for requests that people wrote. The model only describes tools, and no value is scored."""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median

import ollama

from hey_reachy.features.brain.length import SENTENCE
from hey_reachy.features.encoder.setup import ENCODER_NAME
from hey_reachy.features.models.language_model import IMPORTED_NAME
from hey_reachy.language.locale import table
from hey_reachy.language.prompt import told
from hey_reachy.skills.plan import Ask, Call, Choose, Describe, Fill, Lookup, Talk
from scripts.benchmarks import people_tools
from scripts.training.examples import TALK_INTENTS
from tests.support.planning import Planning
from tests.support.product import test_models
from tests.support.services import Ollama

MOST_AN_INTENT = 15


def public_requests(text):
    """The odd lines, with their intents. The classifier was fitted on the even ones."""
    for name, sentence, intent in (("slurp_devel.tsv", 1, 0), ("clinc_val.tsv", 0, 1)):
        rows = [line.split("\t") for line in (text / name).read_text().splitlines()[1::2]]
        yield from ((row[sentence], row[intent]) for row in rows)


def reached(steps):
    """A choice that is left to the model counts as its likeliest skill."""
    for step in steps:
        if isinstance(step, Call | Fill | Ask) and not (isinstance(step, Ask) and not step.missing):
            yield getattr(step, "call", step).tool
        elif isinstance(step, Choose):
            yield step.skills[0]
        elif isinstance(step, Lookup):
            yield from reached(step.calls)


def is_answered_by_code(planning, request):
    """As a sum, a spelling or "what can you do?" is."""
    plan = planning.plan(request)
    return plan.stage == "sentences" and all(
        planning.skills[name].traits.is_always_on for name in reached(plan.steps)
    )


def settled(steps, server):
    for step in steps:
        if not isinstance(step, Describe):
            yield step
            continue
        examples = [*table("prompts")["task_examples"], *table("prompts")["talk_examples"]]
        turns = [*examples, [told("describe", words=step.words)]]
        roles = ("user", "assistant")
        messages = [
            {"role": r, "content": text}
            for turn in turns
            for r, text in zip(roles, turn, strict=False)
        ]
        options = {"temperature": 0, "num_predict": SENTENCE.most_tokens}
        yield from step.then(
            ollama.Client(server.url).chat(IMPORTED_NAME, messages, options=options).message.content
        )


def added_tools(chosen, folder):
    with closing(Ollama().start()) as server:
        score_people(chosen, folder, server)


def score_people(chosen, folder, server):
    rows = people_tools.HELD_OUT if chosen.held_out else people_tools.TUNING
    planning = Planning(folder, test_models() / ENCODER_NAME, people_tools.tools_from(rows))
    wanted = {each: row[0].partition("(")[0] for row in rows for each in row[2].split()}
    seen, right, asked = Counter(), Counter(), Counter()
    for request, intent in public_requests(chosen.data / "text"):
        kind = "general questions" if intent in TALK_INTENTS.split() else "requests"
        seen[intent] += 1
        if (intent not in wanted and kind == "requests") or seen[intent] > MOST_AN_INTENT:
            continue
        steps = [*settled(planning.plan(request).steps, server)]
        is_right = (
            [*reached(steps)] == [wanted[intent]]
            if intent in wanted
            else isinstance(steps[0], Talk) or is_answered_by_code(planning, request)
        )
        right[kind], asked[kind] = right[kind] + is_right, asked[kind] + 1
        if not (is_right or chosen.held_out):
            print(f"  {intent}: {request} -> {[*reached(steps)] or steps[0]}"[:150])
    for kind in asked:
        print(f"{kind}: {right[kind]} of {asked[kind]} right")


def strays(chosen, folder):
    planning = Planning(folder, test_models() / ENCODER_NAME)
    requests = [request for request, _ in public_requests(chosen.data / "text")][:: chosen.every]
    moved, seconds = Counter(), []
    for request in requests:
        began, plan = time.perf_counter(), planning.plan(request)
        seconds.append(time.perf_counter() - began)
        for name in {*reached(plan.steps)}:
            is_a_move = planning.skills[name].effect in ("moves", "shows")
            if is_a_move or name == "look_and_describe":
                stage = "a model's choice" if plan.stage == "model" else plan.stage
                moved[f"{'moved' if is_a_move else 'looked'} by {stage}"] += 1
                print(f"  {request} -> {name}, by {stage}")
    print(f"of {len(requests)} requests for other assistants: {dict(moved)}")
    print(f"a plan takes {median(seconds) * 1000:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with text/")
    parser.add_argument("--only", nargs="+", default=("added_tools", "strays"))
    parser.add_argument("--held-out", action="store_true", help="use the tools that are held out")
    parser.add_argument("--every", type=int, default=1, help="look for strays in every nth request")
    chosen = parser.parse_args()
    for section in chosen.only:
        with tempfile.TemporaryDirectory() as folder:
            globals()[section](chosen, Path(folder))


if __name__ == "__main__":
    main()
