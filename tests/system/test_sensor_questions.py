from contextlib import closing
from datetime import datetime

import pytest

from tests.support.product import Product, tools_of
from tests.support.scripted_model import MODEL, ScriptedModel, calls, says


@pytest.fixture(scope="module")
def house(tmp_path_factory, simulator):
    """Home Assistant's shape, with readings on 5 and 6 January 2026 and one just now."""
    readings = [
        ("sensor.kitchen_temp", (20, "unavailable", 23.04, 18, 19)),
        ("sensor.hall_temp", (15, 16, 17, 30, 12)),
        ("binary_sensor.kitchen_water_leak", ("off", "on", "off", "off", "off")),
        ("sensor.gas_meter", (100, 101.5, 104, 104, 104)),
    ]
    times = [
        "2026-01-05 09:00",
        "2026-01-05 10:00",
        "2026-01-05 11:00",
        "2026-01-06 09:00",
        "2026-01-06 10:00",
    ]
    lines = [
        f"{name},{state},{at}"
        for name, states in readings
        for state, at in zip(states, times, strict=True)
    ]
    lines.append(f"sensor.kitchen_temp,21.46,{datetime.now():%Y-%m-%d %H:%M}")
    folder = tmp_path_factory.mktemp("house")
    (folder / "history.csv").write_text("\n".join(["entity_id,state,last_changed", *lines]))
    with (
        closing(ScriptedModel()) as model,
        closing(Product(folder, REACHY_HOST=simulator.host)) as product,
    ):
        product.command("lake", "import", "history.csv", "--table", "history")
        yield model, product.start(OLLAMA_HOST=model.url, OLLAMA_MODEL=MODEL)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("How warm is the kitchen?", "The kitchen temperature is 21.5 degrees."),
        ("What is the hall temperature?", "The hall temperature was 12 degrees, as of "),
        ("Average kitchen temperature on January 5th 2026?", "was 21.5 degrees."),
        (
            "Did the kitchen water sensor trip on 5 January 2026?",
            "Yes, the kitchen water leak sensor",
        ),
        (
            "Did the kitchen water sensor trip on 6 January 2026?",
            "No, the kitchen water leak sensor",
        ),
        ("Did the kitchen water sensor trip on 7 January 2026?", "I have no readings of the"),
        ("How much gas did we use on 5 January 2026?", "The gas meter came to 4 on"),
        ("How much gas did we use on 6 January 2026?", "The gas meter came to 0 on"),
        ("Which room was warmest on 6 January 2026?", "The hall temperature was the highest"),
        ("Did the kitchen temperature stay above 21 degrees on 5 January 2026?", "No, the lowest"),
        ("Was the average hall temperature above 16.5 on 5 January 2026?", "No, the average"),
        ("Are all the temperatures above 15 degrees?", "No, the hall"),
        ("Did the kitchen water sensor stay off on 5 January 2026?", "No, the kitchen water"),
    ],
)
def test_common_questions_need_no_model(house, question, reply):
    wake = house[1].ask(question)

    assert reply in wake["reply"]
    assert (tools_of(wake), wake["model_calls"]) == (["query_iot_data"], 0)


def test_a_follow_up_keeps_what_it_does_not_change(house):
    house[1].ask("What was the highest kitchen temperature on 5 January 2026?")

    assert (
        "highest hall temperature on 5 January 2026 was 17"
        in house[1].ask("And the hall?")["reply"]
    )
    assert "was 30 degrees" in house[1].ask("And on 6 January 2026?")["reply"]
    assert "was 30 degrees" in house[1].ask("Do that again")["reply"]
    assert "was 12 degrees, as of" in house[1].ask("And how warm is it now?")["reply"]


def test_a_number_that_no_result_holds_is_never_spoken(house):
    model, running = house
    query = calls(
        "query_iot_data", table="history", aggregate="max", column="state", where="state < 25"
    )
    model.script(query, says("It was 77."), says("It was 23."), query, says("77."), says("78."))

    assert running.ask("anything new?")["reply"] == "It was 23."
    assert running.ask("anything else?")["outcome"] == "failed"


def test_a_reading_cannot_order_a_move(house):
    model, running = house
    model.script(calls("query_iot_data", table="history"), calls("spin_body"), says("No idea."))

    assert tools_of(running.ask("What is the temperature in the attic?")) == ["query_iot_data"]
