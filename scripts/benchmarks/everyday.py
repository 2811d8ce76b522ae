"""Sends people's sentences on timers, alarms and reminders to the product, in a fresh state each.

It scores the tool. For Assist's sentences it also scores what became of the timers. The times that
were set are printed, to be read against the sentences.
"""

import argparse
import itertools
import json
import tempfile
from collections import Counter
from pathlib import Path

from hey_reachy.devices.ears.listener import calls_in
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.skills.plan import Ask, Call
from tests.integration.test_listening import blocks, listener_with
from tests.support.planning import Planning
from tests.support.product import test_models
from tests.support.recordings import flite

TOOLS = {
    "set_timer": "alarm/set_alarm reminder/set_reminder alarm_set alarm timer reminder_update",
    "list_timers": "alarm/show_alarms reminder/show_reminders alarm_query HassTimerStatus",
    "cancel_timer": "alarm/cancel_alarm reminder/cancel_reminder alarm_remove HassCancelTimer "
    "HassCancelAllTimers",
    "change_timer": "alarm/snooze_alarm alarm/modify_alarm HassIncreaseTimer HassDecreaseTimer "
    "HassPauseTimer HassUnpauseTimer",
}
# These intents also hold calendar events and notes. Only a sentence that says "remind" counts.
IF_IT_SAYS_REMIND = {
    "calendar_set": "set_timer",
    "calendar_query": "list_timers",
    "calendar_remove": "cancel_timer",
    "reminder": "list_timers",
}
UNIT_SECONDS = {"hours": 3600, "minutes": 60, "seconds": 1}


def rows_in(text, half):
    def lines(name):
        return (text / name).read_text().splitlines()[half::2]

    for source, name in (("xSID", "xsid_valid_en.jsonl"), ("Assist", "assist_en.jsonl")):
        for row in map(json.loads, lines(name)):
            yield source, row["text"], row["intent"], row["slots"]
    for source, name, at in (("SLURP", "slurp_devel.tsv", 1), ("CLINC", "clinc_val.tsv", 0)):
        for row in (line.split("\t") for line in lines(name)):
            yield source, row[at], row[1 - at], {}


def tool_for(sentence, intent):
    tools = (tool for tool, intents in TOOLS.items() if intent in intents.split())
    return next(tools, IF_IT_SAYS_REMIND.get(intent) if "remind" in sentence else None)


def seconds_in(slots, prefix=""):
    return sum(slots.get(prefix + unit, 0) * seconds for unit, seconds in UNIT_SECONDS.items())


def is_done_right(planning, sentence, intent, slots):
    """Beside the timer that is meant there is another, if the sentence can tell them apart."""
    name, length = slots.get("name") or slots.get("area", ""), seconds_in(slots, "start_")
    set_timer = planning.skills["set_timer"].tool
    set_timer(f"{length or 9000} seconds", label=name.lower())
    [meant] = planning.timers.all()
    left = 9000  # so that there is enough to take off
    planning.timers.replace([], [meant.changed(due=meant.due - meant.seconds + left)])
    if intent == "HassUnpauseTimer":
        planning.reply("pause the timer")
    if name or length:
        set_timer("7 hours", label="other")
    reply = planning.reply(sentence)
    after = {timer.id: timer for timer in planning.timers.all()}
    timer = after.pop(meant.id, None)
    if len(after) != bool(name or length) or any(e.paused_seconds for e in after.values()):
        return False
    if "Cancel" in intent or not timer:
        return "Cancel" in intent and not timer
    sign = {"HassIncreaseTimer": 1, "HassDecreaseTimer": -1}.get(intent, 0)
    is_off_by = planning.timers.seconds_left(timer) - left - sign * seconds_in(slots)
    is_paused = timer.paused_seconds is not None
    return (
        abs(is_off_by) < 10 and is_paused == (intent == "HassPauseTimer") and "other" not in reply
    )


def as_heard(sentence):
    """Said after the wake phrase by one of flite's voices, to the real recogniser."""
    voice = ("rms", "slt", "awb")[len(sentence) % 3]
    heard = calls_in(
        blocks(flite("Hey Reechy.", voice), 0.4, flite(sentence, voice)), listener_with()
    )
    return " ".join(each.text for _, each in heard)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with text/")
    parser.add_argument("--held-out", action="store_true", help="the odd lines, not the even ones")
    parser.add_argument("--strays", action="store_true", help="also send every other sentence")
    parser.add_argument("--spoken", type=int, metavar="N", help="say every nth sentence aloud")
    chosen = parser.parse_args()
    right, asked, strays, number = Counter(), Counter(), Counter(), itertools.count()
    with tempfile.TemporaryDirectory() as folder:
        planning = Planning(Path(folder), test_models() / ENCODER_NAME)
        for source, sentence, intent, slots in rows_in(chosen.data / "text", int(chosen.held_out)):
            if not ((wanted := tool_for(sentence, intent)) or chosen.strays):
                continue
            if chosen.spoken:
                if next(number) % chosen.spoken:
                    continue
                print(f"  said: {sentence}")
                sentence = as_heard(sentence)
            planning.timers.replace(planning.timers.all(), [])
            steps = planning.plan(sentence).steps
            tools = [getattr(s, "call", s).tool for s in steps if isinstance(s, Call | Ask)]
            if not wanted:
                strays[is_stray := bool({*tools} & {*TOOLS} - {"list_timers"})] += 1
                if is_stray:
                    print(f"  stray, {intent}: {sentence} -> {planning.reply(sentence)}")
                continue
            is_right = tools == [wanted]
            if is_right and source == "Assist":
                is_right = is_done_right(planning, sentence, intent, slots)
            right[source], asked[source] = right[source] + is_right, asked[source] + 1
            if not is_right:
                print(f"  missed, {intent}: {sentence} -> {steps}"[:220])
            elif wanted == "set_timer":
                print(f"  set: {sentence} -> {planning.reply(sentence)}")
    for source in asked:
        print(f"{source}: {right[source]} of {asked[source]} right, with no model")
    print(
        f"other sentences that set or changed one, or began to: {strays[True]} of {strays.total()}"
    )


if __name__ == "__main__":
    main()
