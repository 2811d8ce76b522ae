"""Plays a family's day, line by line, on a real Home Assistant, and prints what was done and said.

Each line of the file is `request => what should happen`. Where a language model would have
answered, the reply is "Talk". Somebody has to read the result: nothing is scored here.
"""

import argparse
import tempfile
from contextlib import closing
from pathlib import Path

from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.settings import HomeSettings
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from tests.support.hass import HomeAssistant
from tests.support.house import AREAS, entity
from tests.support.planning import Planning
from tests.support.product import test_models

DEVICES = [
    entity("light.kitchen", "Kitchen Light", "kitchen"),
    entity("light.lamp", "Living Room Lamp", "living", color_mode="rgb"),
    entity("light.bed", "Bedroom Light", "bed"),
    entity("light.hall", "Hall Light", "hall"),
    entity("fan.bed", "Bedroom Fan", "bed"),
    entity("cover.living", "Living Room Blinds", "living", "closed", device_class="blind"),
    entity("climate.house", "Thermostat", "hall"),
    entity("lock.front", "Front Door", "hall", "locked"),
    entity("cover.garage", "Garage Door", "garage", "closed", device_class="garage"),
    entity("vacuum.house", "Vacuum", "living", "docked"),
    entity("media_player.tv", "TV", "living", device_class="tv"),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path, nargs="+")
    chosen = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(HomeAssistant(Path(folder, "ha"))) as hass,
    ):
        hass.start()
        for day in chosen.days:
            hass.build(AREAS, DEVICES)
            home = Home(HomeSettings(ha_url=hass.url, ha_token=hass.token, ha_area="living room"))
            home.read()
            planning = Planning(Path(folder, day.stem), test_models() / ENCODER_NAME, home=home)
            lines = [line.partition(" => ") for line in day.read_text().splitlines() if line]
            replies = planning.replies([request for request, _, _ in lines])
            for number, ((request, _, wanted), said) in enumerate(zip(lines, replies, strict=True)):
                is_told = said and all(each.ok for each in planning.uses)  # this robot has no body
                moves = [f"<{e.name} {e.input}>" for e in planning.uses if not is_told]
                print(number + 1, request, f"[{wanted}] ->", said, *moves)


if __name__ == "__main__":
    main()
