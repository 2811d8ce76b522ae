"""Finds the robot's daemon, or starts one: for the attached robot, or else the simulator."""

import logging
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from reachy_mini.utils.daemon import find_serial_port
from reachy_mini.utils.discovery import SERVICE_TYPE
from zeroconf import ServiceInfo, Zeroconf

from hey_reachy.core.addresses import Address, as_daemon_host
from hey_reachy.core.installation import python_module
from hey_reachy.core.settings import DAEMON_PORT, DEFAULT_ROBOT_NAME, Settings
from hey_reachy.launcher.children import Child, Children
from hey_reachy.launcher.processes import is_bound, probe

log = logging.getLogger(__name__)

NAME = "robot daemon"
ASK_MS = 2000


@dataclass(frozen=True)
class Daemon:
    address: Address
    child: Child | None = None


def daemon_status(address: Address) -> dict[str, Any]:
    """Empty when no daemon answers there."""
    try:
        response = probe(as_daemon_host(address), "/api/daemon/status")
    except OSError:  # its name is unknown
        return {}
    if response and response.is_success and "json" in response.headers.get("content-type", ""):
        return dict(response.json())
    return {}


def is_simulated(status: dict[str, Any]) -> bool:
    return bool(status.get("mockup_sim_enabled") or status.get("simulation_enabled"))


def find_or_start_daemon(
    settings: Settings,
    children: Children,
    *,
    simulate: bool,
    on_replaced: Callable[[], None] = lambda: None,
) -> Daemon:
    def started(child: Child, port: int) -> Daemon:
        own = Address("http", "localhost", port)
        child.answers = lambda: daemon_status(own).get("state") in ("running", "error")
        child.is_well = lambda: daemon_status(own).get("state") != "error"  # as with its power off
        if not simulate:
            child.better_command = partial(_for_a_robot_just_plugged_in, settings, port)
            child.on_replaced = on_replaced
        return Daemon(own, children.start(child))

    address = settings.reachy_host
    is_named = not address.is_local or address.port != DAEMON_PORT
    if left := children.orphan(NAME):
        port = int(left.command[left.command.index("--fastapi-port") + 1])
        if simulate or not is_named or (address.is_local and port == address.port):
            daemon, is_simulator = started(left, port), simulate or not find_serial_port()
            if daemon.child and ("--mockup-sim" in left.command) != is_simulator:
                children.restart(daemon.child, _command(settings, port, is_simulator=is_simulator))
            return daemon
        children.start(left)  # so that it is stopped at the end
    status = daemon_status(address) if address.is_local or not simulate else {}
    is_here = status.get("robot_name") == settings.robot_name
    if not (is_named or simulate or is_here) and (found := _on_the_network(settings.robot_name)):
        log.info("Robot: found %s at %s.", settings.robot_name, found.url)
        return Daemon(found)
    # With --sim, a real robot's daemon is left alone.
    if status and (is_simulated(status) or not simulate):
        kind = "a SIMULATOR" if is_simulated(status) else "the robot"
        log.info("Robot: using %s, whose daemon already runs at %s.", kind, address.url)
        return Daemon(address)
    if is_named and not simulate:
        return Daemon(address)

    if is_simulator := simulate or not find_serial_port():
        reason = "--sim was given" if simulate else "no robot is attached or named in REACHY_HOST"
        log.info("Robot: %s, so the SIMULATOR stands in. Nothing real will move.", reason)
    else:
        log.info("Robot: found on USB. Starting its daemon.")
    port = _free_port(address.port)
    return started(Child(NAME, _command(settings, port, is_simulator=is_simulator)), port)


def _command(settings: Settings, port: int, *, is_simulator: bool) -> list[str]:
    return [
        *python_module("reachy_mini.daemon.app.main"),
        *("--no-media", "--no-wake-up-on-start", "--dataset-update-interval", "0"),
        *("--fastapi-port", str(port), "--robot-name", settings.robot_name),
        *(("--mockup-sim", "--no-goto-sleep-on-stop") if is_simulator else ()),
    ]


def _for_a_robot_just_plugged_in(
    settings: Settings, port: int, command: Sequence[str]
) -> list[str] | None:
    try:
        if "--mockup-sim" not in command or not find_serial_port():
            return None
    except (OSError, TypeError) as error:  # pyserial, on a device that is just coming or going
        log.debug("The USB ports could not be listed: %r", error)
        return None
    log.info("Robot: found on USB. Its daemon takes the simulator's place.")
    return _command(settings, port, is_simulator=False)


def _on_the_network(name: str) -> Address | None:
    """Only a name that the user gave is looked for, and only with no robot on USB."""
    if name == DEFAULT_ROBOT_NAME or find_serial_port():
        return None
    # The SDK's own search misses a daemon whose machine does not announce its host name too.
    info = ServiceInfo(SERVICE_TYPE, f"{name}.{SERVICE_TYPE}")
    try:
        with Zeroconf() as network:
            info.request(network, ASK_MS)
    except (OSError, RuntimeError) as error:
        log.warning("Robot: cannot look for %s on the network: %s.", name, error)
        return None
    hosts = filter(None, [info.decoded_properties.get("address"), *info.parsed_addresses()])
    addresses = (Address("http", host, info.port or DAEMON_PORT) for host in hosts)
    return next(filter(daemon_status, addresses), None)


def _free_port(preferred: int) -> int:
    if not is_bound(preferred):
        return preferred
    with socket.create_server(("127.0.0.1", 0)) as any_free:
        return int(any_free.getsockname()[1])
