"""Judges how likely it is that a clause is for this home, by the devices that it has."""

from typing import get_args

from hey_reachy.abilities.home.binding import order_in, question_in
from hey_reachy.abilities.home.orders import Orders, refers_back
from hey_reachy.abilities.home.services import Action, Value
from hey_reachy.skills.wording import Wording
from hey_reachy.words.reader import OTHER, Act

# The reader's labels that a request for a device of this home may have.
ORDERS = ("control_home", "control_media", "volume_control", "switch_profile", OTHER)
QUESTIONS = ("check_home", "query_iot_data", "get_weather", "recall", OTHER)
ENOUGH_TO_ASK = 0.6
MAY_WELL_BE_AN_ORDER = 0.3  # from this probability of control_home
ABOUT_THE_PRESENT = 0.1  # from this probability of check_home


def odds_of_an_order(wording: Wording, orders: Orders) -> float:
    clause = wording.clause
    pool = sum(clause.skills[each] for each in ORDERS)
    if clause.way in get_args(Action):  # the robot's own body can do none of these
        pool += clause.skills["spin_body"]
    if clause.act == Act.QUESTION or pool < ABOUT_THE_PRESENT:
        return 0.0
    given = order_in(wording, orders)
    target, value = given.get("target", ""), Value.of(given.get("value", ""))
    if refers_back(target):
        return clause.skills["control_home"] + clause.skills["control_media"]
    if not target or orders.able_to(given["action"], target, value, {}).missing:
        return 0.0
    if clause.skill == "volume_control" and not clause.values[1:]:
        names = orders.home.layout.written_names
        if not any(each.role == "place" or each.text in names for each in clause.values):
            return 0.0
    # "Descale the kettle" names a device, and nothing that the home can do with it.
    is_vague = clause.skill == OTHER and given["action"] in ("on", "off", "start", "set")
    if is_vague and clause.skills["control_home"] < MAY_WELL_BE_AN_ORDER:
        return min(pool, ENOUGH_TO_ASK)
    return pool


def odds_of_a_question(wording: Wording, orders: Orders) -> float:
    odds, given = wording.clause.skills, question_in(wording, orders.home.layout)
    is_now = odds["check_home"] >= ABOUT_THE_PRESENT and not wording.take("time")
    if not (is_now and "target" in given) or orders.able_to_be(**given).missing:
        return 0.0
    return sum(odds[each] for each in QUESTIONS)
