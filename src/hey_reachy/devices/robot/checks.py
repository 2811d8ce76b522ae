"""What `doctor` checks of the robot."""

import os
from pathlib import Path

from hey_reachy.core.addresses import Address
from hey_reachy.core.running import Verdict
from hey_reachy.core.settings import Settings
from hey_reachy.devices.robot.daemon import daemon_status, find_or_start_daemon, is_simulated
from hey_reachy.wiring.app import App, the_children, the_running_assistant

# The vendor and product of each, as in scripts/99-reachy-mini.rules.
ROBOT_USB = {("1a86", "55d3"): "motors", ("38fb", "1001"): "microphone array"}


def usb(_: App) -> Verdict:
    return usb_rights(Path("/sys/bus/usb/devices"), Path("/dev"))


def usb_rights(devices: Path, dev: Path) -> Verdict:
    nodes: dict[Path, str] = {}
    for folder in (file.parent for file in sorted(devices.glob("*/idVendor"))):
        vendor, product, bus, number = (
            (folder / name).read_text().strip()
            for name in ("idVendor", "idProduct", "busnum", "devnum")
        )
        if part := ROBOT_USB.get((vendor, product)):
            ports = [dev / port.name for port in folder.glob("*/tty/tty*")]
            nodes |= dict.fromkeys(ports or [dev / f"bus/usb/{bus:0>3}/{number:0>3}"], part)
    for node, part in nodes.items():
        if not os.access(node, os.R_OK | os.W_OK):
            return "fail", (
                f"You may not use {node}, the robot's {part}. In the checkout, run "
                "`sudo cp scripts/99-reachy-mini.rules /etc/udev/rules.d/ && sudo udevadm trigger "
                "&& sudo usermod -aG dialout $USER`, and log in again."
            )
    found = " and ".join(nodes.values())
    return "ok", f"You may use the robot's {found}." if nodes else "No robot is on USB."


def robot(app: App) -> Verdict:
    """Over HTTP alone: the SDK would take the camera and the sound from a daemon that has them."""
    if hello := the_running_assistant(app).hello:
        address = Address.parse(hello.daemon, {"http": 80})
    else:
        daemon = find_or_start_daemon(app.settings(Settings), the_children(app), simulate=False)
        if daemon.child:
            daemon.child.wait_until_ready()
        address = daemon.address
    if not (status := daemon_status(address)):
        return "fail", (
            f"No daemon answers at {address.url}. Check the robot's power and REACHY_HOST."
        )
    if status.get("state") != "running":
        cause = status.get("error") or status.get("state")
        return "fail", f"The daemon is not running ({cause}). Check the robot's power supply."
    if is_simulated(status):
        return "warn", "Only the simulator. Plug in the robot, or set REACHY_HOST."
    return "ok", f"Connected at {address.url}."
