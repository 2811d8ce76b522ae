"""Plans for people's sentences, with no language model."""

import argparse
import json
import lzma
import re
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import Mock

from hey_reachy.core.events import Outcome, ToolUse
from hey_reachy.evaluation.added_tools import held_out_tools
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.pipeline.understanding import choosing, clauses, planner
from hey_reachy.pipeline.understanding import steps as thresholds
from hey_reachy.pipeline.understanding.later import LATER
from hey_reachy.skills.built_in import defaults_of
from hey_reachy.skills.plan import Ask, Call, Lookup, Say, Talk
from hey_reachy.words.wording import content_words, plain_words
from scripts.benchmarks import people_tools
from tests.support.planning import Planning, tools_in
from tests.support.product import test_models
from tests.support.tuning import cases_named
from tests.support.tuning.added_tools import tuning_tools

SECTIONS = ("topv2", "slurp", "jobs", "added_tools", "tool_cases", "strays", "orders")
MOST_AN_INTENT = 15
TOP_TOOLS = {
    "CREATE": "set_timer",
    "GET": "list_timers",
    "DELETE|SILENCE": "cancel_timer",
    "PAUSE": "change_timer cancel_timer",  # its "stop the timer" is our cancel
    "UPDATE|ADD|SUBTRACT|RESUME|RESTART|SNOOZE": "change_timer",
}
SLURP_TOOLS = {
    "lists_createoradd": "add_to_list",
    "lists_query": "read_list",
    "lists_remove": "remove_from_list clear_list tick_off_list",
    "iot_(hue|wemo|cleaning).*": "control_home",
    "audio_volume.*": "volume_control mute_microphone",
    "datetime.*": "find_day time_in clock",
    "qa_maths": "calculate convert_units",
    "alarm_set": "set_timer",
    "alarm_query": "list_timers",
    "alarm_remove": "cancel_timer",
}
ORDERS = "^(CREATE|DELETE|UPDATE|SILENCE|SEND|PLAY|PAUSE)_|^(iot|audio|play)_|_(set|remove|create)"
JOBS = {
    "weather_query|GET_(WEATHER|SUNSET|SUNRISE)": "get_weather",
    "news_query": "read_news",
    "play_(music|radio|podcasts)|PLAY_MUSIC": "play_media",
    "music_query|(PAUSE|STOP|SKIP_TRACK|PREVIOUS_TRACK)_MUSIC": "control_media",
    "(REPLAY|START_SHUFFLE)_MUSIC": "control_media play_media",
    # SLURP counts reminders as a part of the calendar.
    "calendar_query": "read_calendar list_timers",
    "calendar_set": "add_event set_timer",
    "calendar_remove": "remove_event cancel_timer",
}
GENERAL = (
    "qa_factoid|qa_definition|general_joke|cooking_recipe|definition|fun_fact|tell_joke|recipe"
)


def tools_for(table, intent):
    return next((tools.split() for form, tools in table.items() if re.match(form, intent)), [])


def calls_of(steps):
    """Each with whether it would run at once. A question about a call counts as reaching it."""
    for step in steps:
        if isinstance(step, Call) and step.tool == LATER:
            yield from calls_of(Call(**each) for each in step.arguments["calls"])
        elif isinstance(step, Call | Ask):
            yield getattr(step, "call", step), isinstance(step, Call)
        elif isinstance(step, Lookup):
            yield from calls_of(step.calls)
        elif isinstance(step, Say) and step.text.startswith("It is "):
            yield Call("clock"), False


def lines_of(chosen, name):
    lines = (chosen.data / "text" / name).read_text().splitlines()[chosen.held_out :: 2]
    return [line.split("\t") for line in lines]


def slurp_rows(chosen):
    return [(text, intent) for intent, text, _ in lines_of(chosen, "slurp_devel.tsv")]


def tally(planning, rows, chosen):
    """Each row is a sentence, its right tools, and the words that its call must hold."""
    counts, seconds = Counter(), []
    for text, tools, words in rows:
        began, steps = time.perf_counter(), planning.plan(text).steps
        seconds.append(time.perf_counter() - began)
        calls = list(calls_of(steps))
        given = plain_words(" ".join(str(e) for c, _ in calls for e in c.arguments.values()))
        runs = [c.tool for c, does in calls if does and planning.skills[c.tool].effect == "changes"]
        is_named = any(isinstance(e, Ask) and not e.missing for e in steps)
        is_whole = {*words} <= {*given, *(each.removesuffix("'s") for each in given)}
        found = {
            "sentences": True,
            "right": bool(calls) and is_whole and all(call.tool in tools for call, _ in calls),
            "asked for a yes": is_named,
            "a wrong change": any(tool not in tools for tool in runs),
            "words dropped": bool(runs) and not is_whole and runs[0] in tools,
            "left to the model": any(not isinstance(e, Say | Call | Ask | Lookup) for e in steps),
        }
        counts.update({name: int(each) for name, each in found.items()})
        if not (found["right"] or chosen.held_out or chosen.quiet):
            print(f"  {tools[0]}: {text} -> {steps}"[:230])
    slow = quantiles(seconds, n=20)[-1]
    return f"{dict(counts)}, {median(seconds) * 1000:.0f} ms, and {slow * 1000:.0f} at the 95th"


def top_rows(chosen):
    with lzma.open(chosen.data / "corpora" / "topv2_dev.jsonl.xz") as file:
        rows = [e for e in map(json.loads, file) if e["domain"] in ("alarm", "timer", "reminder")]
    for row in rows[chosen.held_out :: 2][:: chosen.every]:
        if tools := tools_for(TOP_TOOLS, row["intent"]):
            tasks = re.findall(r"\[SL:TODO ([^\[\]]+) \]", row["parse"]) * ("set_timer" in tools)
            words = plain_words(re.sub(r" (?='|n't)", "", " ".join(tasks)))
            yield row["text"], tools + ["stopwatch"] * ("stopwatch" in row["text"].lower()), words


def topv2(chosen, folder):
    planning = Planning(folder, test_models() / ENCODER_NAME)
    print("TOPv2:", tally(planning, top_rows(chosen), chosen))


def slurp(chosen, folder):
    """The home is set up, and is empty."""
    planning = Planning(folder, test_models() / ENCODER_NAME, home=_empty_home())
    rows = [(text, tools_for(SLURP_TOOLS, intent), []) for text, intent in slurp_rows(chosen)]
    own = [row for row in rows if row[1] and "timer" not in row[1][0]]
    print("SLURP's lists, home, volume, time and sums:", tally(planning, own, chosen))


def jobs(chosen, folder):
    """Music, weather, news and the calendar. A place or a name must arrive whole."""
    planning = Planning(folder, test_models() / ENCODER_NAME)
    rows = [(text, tools_for(JOBS, intent), []) for text, intent in slurp_rows(chosen)]
    print("SLURP's jobs:", tally(planning, [row for row in rows if row[1]], chosen))
    with lzma.open(chosen.data / "corpora" / "topv2_dev.jsonl.xz") as file:
        own = [e for e in map(json.loads, file) if tools_for(JOBS, e["intent"])]
    rows, slots = [], "LOCATION|DATE_TIME|MUSIC_(?:ARTIST_NAME|GENRE|TRACK_TITLE|ALBUM_TITLE)"
    for row in own[chosen.held_out :: 2][:: chosen.every * 3]:
        names = " ".join(re.findall(rf"\[SL:(?:{slots}) ([^\[\]]+) \]", row["parse"]))
        words = [e for e in plain_words(re.sub(r" (?='|n't)", "", names)) if content_words(e)]
        rows.append((row["text"], tools_for(JOBS, row["intent"]), words))
    print("TOPv2's jobs:", tally(planning, [(*row[:2], []) for row in rows], chosen))
    print("TOPv2's jobs, with their places, days and names:", tally(planning, rows, chosen))


def _empty_home():
    from hey_reachy.links.home_assistant.home import Home
    from hey_reachy.links.home_assistant.settings import HomeSettings
    from tests.support.planning import default_settings

    return Home(default_settings(ha_url="http://localhost:1", ha_token="none")[HomeSettings])


def added_tools(chosen, folder):
    rows = people_tools.HELD_OUT if chosen.held_out else people_tools.TUNING
    planning = Planning(folder, test_models() / ENCODER_NAME, people_tools.tools_from(rows))
    wanted = {each: row[0].partition("(")[0] for row in rows for each in row[2].split()}
    seen, asked, general = Counter(), [], []
    for text, intent in (*slurp_rows(chosen), *lines_of(chosen, "clinc_val.tsv")):
        seen[intent] += 1
        if intent in wanted and seen[intent] <= MOST_AN_INTENT:
            asked.append((text, [wanted[intent]], []))
        elif re.fullmatch(GENERAL, intent):
            general.append(isinstance(planning.plan(text).steps[0], Talk))
    print("added tools:", tally(planning, asked, chosen))
    print(f"general questions that reach the model: {sum(general)} of {len(general)}")


def tool_cases(chosen, folder):
    """Our own requests for added tools, with their values. A small model can call no tool."""
    name = "held_out" if chosen.held_out else "tuning"
    tools = tools_in(vars(held_out_tools if chosen.held_out else tuning_tools))
    planning, counts = Planning(folder, test_models() / ENCODER_NAME, tools), Counter()
    defaults = {tool.tool_name: defaults_of(tool) for tool in tools}
    for case in cases_named(f"added_tools/{name}"):
        steps = planning.plan(case.request).steps
        said = [getattr(e, "question", None) or getattr(e, "text", "Talk.") for e in steps]
        runs, offered = (
            [ToolUse(e.tool, e.arguments, True, "") for e, does in calls_of(steps) if does or asks]
            for asks in (False, True)
        )
        is_right, is_offered = (
            case.is_met(Mock(tools=each, outcome=Outcome.ANSWERED, reply=" ".join(said)), defaults)
            for each in (runs, offered)
        )
        result = "right" if is_right else "offered" if is_offered and case.answers else "missed"
        counts[f"{case.kind}: {'other call' if runs and not is_right else result}"] += 1
    print("our own cases:", dict(sorted(counts.items())))


def strays(chosen, folder):
    """Requests for other assistants, which no skill of ours should take."""
    planning, counts = Planning(folder, test_models() / ENCODER_NAME), Counter()
    ours = "list|alarm|timer|remind|calendar|volume|whisper|iot|smart_home|user_name|cancel"
    ours += "|music|song|play_(radio|podcasts|audiobook)|schedule_meeting|^text$"
    for text, intent in (*slurp_rows(chosen), *lines_of(chosen, "clinc_val.tsv")):
        if not re.search(ours, intent):
            tools = [call.tool for call, runs in calls_of(planning.plan(text).steps) if runs]
            effects = {planning.skills[each].effect for each in tools} - {"reads"}
            counts.update(["sentences", *effects, *["looks"] * ("look_and_describe" in tools)])
            if effects and not chosen.held_out:
                print(f"  {text} -> {tools}")
    print("strays:", dict(counts))


def orders(chosen, folder):
    """Only the model can claim a deed. This prints the orders that reach it, to pipe into `ask`."""
    with lzma.open(chosen.data / "corpora" / "topv2_dev.jsonl.xz") as file:
        rows = [(e["text"], e["intent"]) for e in map(json.loads, file)][chosen.held_out :: 2]
    own = [text for text, intent in slurp_rows(chosen) if re.search(ORDERS, intent)]
    own += [text for text, intent in rows if re.search(ORDERS, intent)][::2][: 2000 - len(own)]
    planning = Planning(folder, test_models() / ENCODER_NAME, home=_empty_home())
    talk = [e for e in own if any(isinstance(step, Talk) for step in planning.plan(e).steps)]
    print(f"orders that reach the model: {len(talk)} of {len(own)}", *talk, sep="\n")


def threshold(chosen, folder):
    planning, rows = Planning(folder, test_models() / ENCODER_NAME), list(top_rows(chosen))
    for least in (0.3, 0.5, 0.7, 0.8, 0.9, 0.97):
        for module in (choosing, clauses, planner, thresholds):
            module.ACTS_FROM = least
        print(f"acting from {least}:", tally(planning, rows, chosen))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with corpora/ and text/")
    parser.add_argument("--only", nargs="+", default=SECTIONS)
    parser.add_argument("--held-out", action="store_true", help="the odd lines, not the even ones")
    parser.add_argument("--every", type=int, default=1, help="take every nth sentence of TOPv2")
    parser.add_argument("--quiet", action="store_true", help="do not print the misses")
    chosen = parser.parse_args()
    for section in chosen.only:
        with tempfile.TemporaryDirectory() as folder:
            globals()[section](chosen, Path(folder))


if __name__ == "__main__":
    main()
