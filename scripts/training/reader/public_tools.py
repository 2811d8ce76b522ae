"""Public corpora as described tools, each with its requests."""

import json
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace

from scripts.training.reader.corpora import flat_rows, label_for, rows_of
from scripts.training.reader.labelled import FOLDER, UNSURE, Step, Tool, alone


def _slotted(row, known=lambda name: name):
    pieces, at = [], 0
    for start, end, name in sorted(row.get("slots", ())):
        if start >= at:
            pieces += [("", row["text"][at:start]), (known(name), row["text"][start:end])]
            at = end
    return Step(None, None, None, (*pieces, ("", row["text"][at:])))


def _spoken(name):
    return " ".join(re.split(r"[\W_\d]+|(?<=[a-z])(?=[A-Z])", name)).lower().strip()


def described_intents(data, left_out):
    """Each intent as one or two tools. Those that the benchmarks use are left out."""
    by_intent = defaultdict(list)
    for row in flat_rows(data):
        by_intent[row["intent"]].append(row)
    for line in (FOLDER / "descriptions.txt").read_text().splitlines():
        intents, _, abouts = line.partition(" = ")
        rows = [row for intent in intents.split() for row in by_intent[intent]]
        if line.startswith("#") or not rows or left_out & {*intents.split()}:
            continue
        slots = Counter(name for row in rows for *_, name in row.get("slots", ()))
        usual = [name for name, count in slots.most_common(3) if count > len(rows) / 12]
        label = label_for(rows[0]["intent"], "")
        for about in abouts.split(" | "):
            topic = label[1] if label and label[1] != "other" else intents
            tool = Tool(about.replace("_", " "), {e: f"{_spoken(e)} text" for e in usual}, topic)
            for row in random.sample(rows, min(len(rows), 60)):
                step = _slotted(row, lambda name, usual=usual: name if name in usual else UNSURE)
                is_marked = row["corpus"] in ("hwu64", "snips")
                tool.requests.append(
                    step if is_marked else alone(None, None, None, row["text"]).steps[0]
                )
            yield tool


def described_services(data):
    """SGD's intents, with the turns that name one."""
    tools = {}
    for service in json.loads((data / "corpora" / "sgd_train_schema.json").read_text()):
        slots = {each["name"]: each for each in service["slots"] if not each["is_categorical"]}
        for intent in service["intents"]:
            names = [
                e for e in (*intent["required_slots"], *intent["optional_slots"]) if e in slots
            ]
            tools[service["service_name"], intent["name"]] = Tool(
                f"{_spoken(intent['name'])}: {intent['description']}",
                {e: f"{_spoken(e)} text {slots[e]['description']}" for e in names},
                "booking",
            )
    for row in rows_of(data, "sgd_train"):
        tool = tools.get((row["service"], row["intent"]))
        if tool and row["slots"] and any(act == "INFORM_INTENT" for act, *_ in row["acts"]):
            step = _slotted(
                row, lambda name, tool=tool: name if name in tool.parameters else UNSURE
            )
            tool.requests += [step] * (len(tool.requests) < 50 and len(row["text"]) < 100)
    return [tool for tool in tools.values() if tool.requests]


def described_functions(data):
    """BFCL's functions, with the short requests that call one of those offered, or none."""
    tools = {}
    for row in rows_of(data, "bfcl_live"):
        called = {name: given for call in row["calls"] or () for name, given in call.items()}
        for each in row["tools"] if len(row["text"]) < 140 and row["text"].isascii() else ():
            about = f"{_spoken(each['name'])}: {each['description'].partition('. ')[0]}"
            properties = [*each["parameters"].get("properties", {}).items()][:4]
            parameters = {
                name: f"{_spoken(name)} {' '.join(map(str, p.get('enum', [_kind(p)])))} "
                + p.get("description", "")
                for name, p in properties
            }
            tool = tools.setdefault(about, Tool(about, parameters, "function"))
            slots = [
                (*found.span(), name)
                for name, values in called.get(each["name"], {}).items()
                for value in values[:1]
                if len(str(value)) > 0 and name in tool.parameters
                if (found := re.search(rf"(?i)\b{re.escape(str(value))}\b", row["text"]))
            ]
            step = _slotted(row | {"slots": slots})
            unsure = tuple((role or UNSURE, text) for role, text in step.pieces)
            if each["name"] in called:
                tool.requests.append(replace(step, pieces=unsure))
            elif called and len(tool.near_misses) < 3:
                tool.near_misses.append(step)
    return [tool for tool in tools.values() if tool.requests]


def _kind(schema):
    return {"integer": "number", "float": "number", "boolean": "switch"}.get(schema["type"], "text")
