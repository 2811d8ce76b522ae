"""Sensor questions, answered from a real Home Assistant's history and statistics."""

from datetime import datetime, timedelta

import pytest

from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.settings import HomeSettings
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from tests.support.planning import Planning
from tests.support.processes import wait_for
from tests.support.product import test_models


@pytest.fixture(scope="module")
def planning(running_hass, tmp_path_factory):
    hass = running_hass
    sensors = [
        ("meter", "Grid Energy", "energy", "kWh", "total_increasing"),
        ("attic", "Attic Temperature", "temperature", "°C", "measurement"),
    ]
    hass.build([], [sensor(*each) for each in sensors])
    midnight = datetime.now().replace(hour=0, minute=0, second=0, microsecond=0)
    hours = [(midnight + timedelta(hours=n)).astimezone().isoformat() for n in range(-48, 0)]
    totals = [{"start": at, "state": 900 + n / 2, "sum": n / 2} for n, at in enumerate(hours)]
    warmth = [{"start": at, "mean": n, "min": n - 1, "max": n + 1} for n, at in enumerate(hours)]
    for (name, _, kind, unit, _), rows in zip(sensors, (totals, warmth), strict=True):
        about = {"statistic_id": f"sensor.{name}", "source": "recorder", "name": None}
        about |= {"has_sum": rows is totals, "mean_type": int(rows is warmth)}
        about |= {"unit_of_measurement": unit, "unit_class": kind}
        hass.ask("recorder/import_statistics", metadata=about, stats=rows)
    asked = {"start_time": hours[0], "period": "hour", "statistic_ids": ["sensor.attic"]}
    wait_for(lambda: hass.ask("recorder/statistics_during_period", **asked))
    home = Home(HomeSettings(ha_url=hass.url, ha_token=hass.token))
    home.read()
    return Planning(tmp_path_factory.mktemp("history"), test_models() / ENCODER_NAME, home=home)


def sensor(name, title, kind, unit, state_class):
    attributes = {
        "device_class": kind,
        "native_unit_of_measurement": unit,
        "state_class": state_class,
    }
    return {"id": f"sensor.{name}", "name": title, "state": "21", "attributes": attributes}


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("How much power did we use yesterday?", "12 kWh"),
        ("How much electricity did we use yesterday?", "12 kWh"),
        ("What was the highest temperature in the attic yesterday?", "48 °C"),
        ("What was the average attic temperature yesterday?", "35.5 °C"),
        ("What was the lowest attic temperature today?", "21 °C"),
    ],
)
def test_history_answers_with_no_import(planning, question, figure):
    assert figure in planning.reply(question)
