"""Carries an order out, and finds out what really came of it."""

import logging
import time
from collections.abc import Mapping
from typing import Any

from hey_reachy.abilities.home.results import UNKNOWN, HomeChanged, Status
from hey_reachy.abilities.home.services import Service
from hey_reachy.links.home_assistant.client import HomeRefused, Socket, States
from hey_reachy.links.home_assistant.layout import Entity

log = logging.getLogger(__name__)

REPORT_SECONDS = 2.5  # for a device to report its new state
POLL_SECONDS = 0.15


def carry_out(socket: Socket, services: Mapping[Entity, Service], before: States) -> HomeChanged:
    """One that fails does not stop the others."""
    refused = {e for e in services if before.get(e.id, {}).get("state", UNKNOWN[0]) == UNKNOWN[0]}
    reasons = []
    for entity in [each for each in services if each not in refused]:
        try:
            socket.act(services[entity].name, entity.id, services[entity].data)
        except HomeRefused as error:
            log.warning("%s", error)
            refused.add(entity)
            reasons.append(error.reason)
    done = [each for each in services if each not in refused]
    sent = [e for e in done if socket.dry_run or not (services[e].data or services[e].arrived)]
    watched = [each for each in services if each not in sent]
    awaited = [e for e in watched if e not in refused and not _is_there(services[e], before[e.id])]
    ids = [each.id for each in watched]
    after, deadline = socket.states(ids), time.monotonic() + REPORT_SECONDS
    while time.monotonic() < deadline and any(after.get(e.id) == before[e.id] for e in awaited):
        time.sleep(POLL_SECONDS)
        after = socket.states(ids)

    def status(entity: Entity) -> Status:
        service, now = services[entity], after.get(entity.id)
        found = Status.of(entity, now, in_detail=bool(service.data))
        if now == before.get(entity.id) and found.state not in UNKNOWN:
            found.was = "already" if now and _is_there(service, now) else "still"
        return found

    return HomeChanged(
        statuses=list(map(status, watched)),
        sent=[each.name for each in sent],
        reason="".join(reasons[:1]),
    )


def hoped_for(services: Mapping[Entity, Service]) -> HomeChanged | None:
    """If each device obeys at once. How it will report a level is not known."""
    if not services or not all(each.arrived for each in services.values()):
        return None
    states = (each.arrived.split()[0] for each in services.values())
    reports = zip(services, ({"state": each, "attributes": {}} for each in states), strict=True)
    return HomeChanged(statuses=[Status.of(*each, in_detail=False) for each in reports], sent=[])


def _is_there(service: Service, now: Mapping[str, Any]) -> bool:
    attributes = now["attributes"]
    if service.data:
        known = attributes | {
            "brightness_pct": round((attributes.get("brightness") or 0) / 2.55),
            "position": attributes.get("current_position"),
            "hvac_mode": now["state"],
        }
        return all(known.get(key) == value for key, value in service.data.items())
    if service.name == "turn_on":  # any other state but "off" is "on"
        return now["state"] not in ("off", "standby", *UNKNOWN)
    if service.name.startswith("open_") and attributes.get("current_position", 100) != 100:
        return False
    return now["state"] in service.arrived.split()
