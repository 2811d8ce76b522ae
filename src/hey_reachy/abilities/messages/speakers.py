"""Speaks on Home Assistant's voice satellites, and on its exposed players that can announce."""

import logging
from concurrent.futures import wait
from typing import Any

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.threads import in_background
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.layout import terms_of

log = logging.getLogger(__name__)

CAN_ANNOUNCE = 1_048_576  # a bit of `supported_features`
REFUSAL_SECONDS = 1.0  # a call that works lasts as long as its speech
MOST_SPEAKERS = 20


def announce_around(home: Home, text: str, robot_name: str) -> bool:
    """False if one of them has failed. Each device speaks once, and the robot's own is left out."""

    def call(service: str, id: str, data: dict[str, Any]) -> None:
        with home.client.socket() as socket:
            socket.act(service, id, {"message": text} | data)

    with carrying_on():
        layout, calls = home.known_layout(), dict[object, tuple[str, str, dict[str, Any]]]()
        players = (e for e in layout.entities if e.domain == "media_player")
        able = [e.id for e in players if e.can(CAN_ANNOUNCE)]
        for id in [*layout.shared("assist_satellite"), *able]:
            names = layout.devices[id].names
            if terms_of(robot_name) in map(terms_of, names):
                continue
            if id not in able:
                calls[names or id] = ("announce", id, {})
            elif voices := layout.shared("tts"):
                calls.setdefault(names or id, ("speak", voices[0], {"media_player_entity_id": id}))
        begun = [in_background(call, *each) for each in [*calls.values()][:MOST_SPEAKERS]]
        errors = [each.exception() for each in wait(begun, REFUSAL_SECONDS).done]
        for error in filter(None, errors):
            log.warning("An announcement failed. %s", error)
        return not any(errors)
    return False
