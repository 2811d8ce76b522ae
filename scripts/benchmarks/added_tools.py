"""Whole wakes on tools that the code was never tuned on, beside another checkout of the product."""

import argparse
import json
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from hey_reachy.core.events import ToolUse
from hey_reachy.evaluation.added_tools import held_out_tools
from hey_reachy.evaluation.cases import built_in_cases, copy_tools
from hey_reachy.skills.toolbox import defaults_of
from tests.support.planning import tools_in
from tests.support.product import CHECKOUT, Product, wakes_of
from tests.support.services import Ollama

UNMEANT = ("ban", "past question", "story", "supposition")


def score(cases, checkout, ollama):
    defaults = {tool.tool_name: defaults_of(tool) for tool in tools_in(vars(held_out_tools))}
    settings = {"OLLAMA_HOST": ollama.url, "SESSION_MEMORY": 0, "PYTHONPATH": checkout / "src"}
    # "Never mind" ends any question back, so that the next case is no answer to it.
    typed = "".join(f"{case.request}\nnever mind\n" for case in cases)
    with tempfile.TemporaryDirectory() as folder, closing(Product(folder, **settings)) as product:
        copy_tools("held_out", product.folder / "tools")
        # As after the one yes that lets a question run a tool.
        agreed = {f"tool:{name}": {"name": name, "guard": 0, "usual": 1} for name in defaults}
        product.write("data/permissions.v1.json", json.dumps({"version": 1, "things": agreed}))
        done = product.command("ask", "--json", "--dry-run", typed=typed, seconds=7200)
    right, asked = Counter(), Counter()
    for case, fields in zip(cases, wakes_of(done)[::2], strict=True):
        wake = SimpleNamespace(**fields | {"tools": [ToolUse(**use) for use in fields["tools"]]})
        kind = "unmeant" if case.kind in UNMEANT else case.kind
        right[kind] += case.is_met(wake, defaults)
        asked[kind] += 1
    print(checkout.name, {kind: f"{right[kind]} of {asked[kind]}" for kind in asked}, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="a checkout of an earlier release")
    parser.add_argument("--every", type=int, default=1, help="take every nth case")
    chosen = parser.parse_args()
    cases = built_in_cases("added_tools/held_out")[:: chosen.every]
    with closing(Ollama().start()) as ollama:
        for checkout in (CHECKOUT, chosen.baseline.resolve()):
            score(cases, checkout, ollama)


if __name__ == "__main__":
    main()
