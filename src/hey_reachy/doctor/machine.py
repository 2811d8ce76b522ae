"""The checks of the robot, and of the machine that it is plugged into."""

import os
import shutil
import tempfile
from pathlib import Path

from rich.filesize import decimal

from hey_reachy.body.emotions import load_emotions
from hey_reachy.core.addresses import Address
from hey_reachy.core.installation import command
from hey_reachy.doctor.exam import Exam, Result
from hey_reachy.launcher.robot_daemon import daemon_status, find_or_start_daemon, is_simulated
from hey_reachy.profiles.choice import ProfileChoice

# The vendor and product of each, as in scripts/99-reachy-mini.rules.
ROBOT_USB = {("1a86", "55d3"): "motors", ("38fb", "1001"): "microphone array"}
LITTLE_DISK_BYTES, NO_DISK_BYTES = 1_000_000_000, 50_000_000


def usb(exam: Exam) -> Result:
    return usb_rights(Path("/sys/bus/usb/devices"), Path("/dev"))


def usb_rights(devices: Path, dev: Path) -> Result:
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


def robot(exam: Exam) -> Result:
    """Over HTTP alone: the SDK would take the camera and the sound from a daemon that has them."""
    if url := exam.hello.get("daemon"):
        address = Address.parse(url, {"http": 80})
    else:
        daemon = find_or_start_daemon(exam.settings, exam.children, simulate=False)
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


def emotions(exam: Exam) -> Result:
    folder = exam.assets.emotions()
    emotions = load_emotions(folder)
    if any(emotion.move.eased for emotion in emotions.values()):
        return "warn", f"Only the built-in moves. Run {command('setup')}, or set EMOTIONS_DIR."
    return "ok", f"{len(emotions)} moves in {folder}."


def disk(exam: Exam) -> Result:
    folder = exam.settings.reachy_data_dir
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(bytes(4096))
            os.fsync(trial.fileno())
    except OSError as error:
        return (
            "fail",
            f"Cannot write to {folder}: {error.strerror}. Mend it, or set REACHY_DATA_DIR.",
        )
    free = shutil.disk_usage(folder).free
    if free < LITTLE_DISK_BYTES:
        advice = f"Only {decimal(free)} is free in {folder}. Make room."
        return ("fail" if free < NO_DISK_BYTES else "warn"), advice
    return "ok", f"{decimal(free)} is free in {folder}."


def profiles(exam: Exam) -> Result:
    choice = ProfileChoice(exam.settings)
    good, problems = choice.shelf.read_all()
    if problems:
        return "warn", " ".join(problems)
    return "ok", f"{len(good)} profiles. It starts as {choice.current().name}."
