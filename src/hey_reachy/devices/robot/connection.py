"""The connection to the robot daemon, through the reachy-mini SDK."""

import json
import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from typing import Any

import httpx
import numpy as np
from reachy_mini import ReachyMini

from hey_reachy.core.addresses import Address, as_daemon_host
from hey_reachy.core.errors import RobotUnavailable
from hey_reachy.core.threads import in_background
from hey_reachy.devices.robot.daemon import is_simulated
from hey_reachy.devices.robot.motors import NAMES, Angles, Motors, Target
from hey_reachy.devices.robot.moves import Pose, pose_rows, roll_pitch_yaw

log = logging.getLogger(__name__)

CONNECT_SECONDS = 3.0
# The gain, and the damping of noise and echo, that Pollen's conversation app sets.
ARRAY_TUNING = {
    "PP_AGCMAXGAIN": [10], "PP_MIN_NS": [0.8], "PP_MIN_NN": [0.8], "PP_GAMMA_E": [0.5],
    "PP_GAMMA_ETAIL": [0.5], "PP_NLATTENONOFF": [0], "PP_MGSCALE": [4, 1, 1],
}  # fmt: skip
JSON_HEADERS = {"Content-Type": "application/json"}


class Robot:
    """The body's thread sends poses, and whoever has the body's turn does the rest.

    Any thread may call `state`.
    """

    def __init__(self, daemon: Address, lent: Any = None) -> None:
        """`lent` is the SDK's robot of an app launcher, which stays the launcher's to close."""
        self._daemon = daemon
        self._mini: Any = lent
        self._lent = lent
        self._connecting = threading.Lock()
        self._had_media = False
        self._motors = Motors()
        self._report: object = None
        self._socket: object = None
        self.streams = bool(self.media()) or (not daemon.is_local and _can_stream())
        """Whether sound and pictures go through the SDK, as far as is known."""

    def connect(self) -> None:
        """Make sure that the daemon answers now. Without one, the SDK returns stale poses."""
        with self._connecting:  # each holder is bounded by the SDK's deadlines
            if self._mini is None or not self._mini.client.is_connected():
                self._connect_anew()
            client = self._linked().client
            # The SDK also reconnects by itself, and another daemon may be there by then.
            known, self._socket = self._socket, client._ws
            if known is not self._socket and not is_simulated(vars(client.get_status(wait=False))):
                in_background(_prepare_the_sound, f"http://{client.host}:{client.port}/api")

    def sdk(self) -> Any:
        self.connect()
        return self._mini

    def media(self) -> Any:
        """The SDK's microphone, speaker and camera, or None where we open the devices."""
        media = (mini := self._mini) and mini.media
        return media if media and media.audio else None

    def confirm_alive(self) -> None:
        """A frozen daemon takes poses without complaint, so ask for a sign of life."""
        if not self._linked().client.is_connected():
            raise self.unavailable()

    def motors_are_on(self) -> bool:
        backend = self._linked().client.get_status(wait=False).backend_status
        return backend is not None and bool(backend.motor_control_mode == "enabled")

    def enable_motors(self) -> None:
        # The SDK refuses commands for a second after it has reconnected by itself.
        with suppress(OSError):
            self._linked().enable_motors()
            return
        self.close()
        self.connect()
        with self._reaching():
            self._linked().enable_motors()

    def disable_motors(self) -> None:
        with self._reaching():
            self._linked().disable_motors()

    def pose(self) -> Pose:
        head_servos, antennas = self._linked().get_current_joint_positions()
        rows = pose_rows([self._linked().get_current_head_pose()], [antennas], [head_servos[0]])
        return Pose(*rows[0].tolist())

    def latest_pose(self) -> Pose | None:
        """It never waits, so it is the last known one while the daemon is away."""
        try:
            return self.pose()
        except (RobotUnavailable, AssertionError):  # another thread is connecting
            return None

    def angles(self) -> Angles:
        head, antennas = self._linked().get_current_joint_positions()
        return np.array([*head, *antennas])

    def has_news(self) -> bool:
        """Whether the daemon has reported since the last call. The SDK's own check would wait."""
        known, self._report = self._report, self._linked().client._last_joint_positions
        return self._report is not known

    def ignores_targets(self) -> bool:
        """The daemon does, in silence, while it plays a move for someone else.

        Only its answer to an empty target tells. The SDK's socket brings no answers.
        """
        client = self._linked().client
        with closing(HTTPConnection(client.host, client.port, CONNECT_SECONDS)) as daemon:
            daemon.request("POST", "/api/move/set_target", "{}", JSON_HEADERS)
            return bool(json.load(daemon.getresponse()).get("status") == "ignored")

    def send(self, target: Target) -> None:
        with self._reaching():
            for command in self._motors.commands_for(target):
                self._linked().client.send_command(command)

    def state(self) -> dict[str, Any]:
        """The robot's part of an MQTT state message, in metres and radians."""
        mini = self._mini
        if mini is None or not mini.client.is_connected():
            return {"servos": None, "head_pose": None, "daemon": {"state": "unreachable"}}
        head_servos, antennas = mini.get_current_joint_positions()
        head = mini.get_current_head_pose()
        status = mini.client.get_status(wait=False)
        return {
            "servos": dict(zip(NAMES, [*head_servos, *antennas], strict=True)),
            "head_pose": {"position": head[:3, 3].tolist(), "rpy": roll_pitch_yaw(head).tolist()},
            "daemon": {
                "state": status.state.value,
                "version": status.version,
                "simulated": is_simulated(vars(status)),
            },
        }

    def close(self) -> None:
        mini, self._mini = self._mini, self._lent
        if mini is not self._lent:
            # This also hands the camera and the sound card back to a daemon that had them.
            mini.__exit__(None, None, None)

    def unavailable(self) -> RobotUnavailable:
        return RobotUnavailable(
            f"The robot daemon at {self._daemon.url} does not answer, so the robot cannot move. "
            "Check the robot's power and cable, and REACHY_HOST."
        )

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self.unavailable() from error

    def _linked(self) -> Any:
        if (mini := self._mini) is None:
            raise self.unavailable()
        return mini

    def _connect_anew(self) -> None:
        if self._lent:  # it reconnects by itself
            raise self.unavailable()
        self.close()
        if self.streams:
            try:
                self._mini = self._connected("default")
                self.streams = self._had_media = self._had_media or bool(self.media())
                return
            except Exception as error:  # GStreamer and the signalling client raise anything
                log.debug("The robot's media cannot be used: %r", error)
                if self._had_media:
                    raise self.unavailable() from error
        with self._reaching():
            self._mini, self.streams = self._connected("no_media"), False

    def _connected(self, media_backend: str) -> Any:
        return ReachyMini(
            host=as_daemon_host(self._daemon).host,
            port=self._daemon.port,
            # The SDK's "auto" would go looking for any robot on the network.
            connection_mode="localhost_only" if self._daemon.is_local else "network",
            timeout=CONNECT_SECONDS,
            media_backend=media_backend,
            automatic_body_yaw=False,  # we turn the body ourselves
            log_level="ERROR",
        )


def _prepare_the_sound(api: str) -> None:
    # The speaker is faint until the daemon raises a hidden ALSA control, which it does when it
    # is first asked for the volume.
    try:
        httpx.get(f"{api}/volume/current", timeout=10, trust_env=False).raise_for_status()
    except httpx.HTTPError as error:
        log.warning("The robot's speaker may be faint, as its daemon gave no volume: %r.", error)
    # Untuned, our levels would depend on whether Pollen's app has run since the last boot.
    config = [{"name": name, "values": values} for name, values in ARRAY_TUNING.items()]
    given = {"config": config, "verify": False}  # some arrays fail to read a value back
    try:
        url = f"{api}/audio/config/apply"
        httpx.post(url, json=given, timeout=10, trust_env=False).raise_for_status()
    except httpx.HTTPError as error:
        log.debug("The microphone array keeps its own gain: %r", error)


def _can_stream() -> bool:
    """A remote robot's media comes by WebRTC, whose plugin Linux users must build themselves."""
    from reachy_mini.media.gstreamer_utils import Gst

    Gst.init([])
    return Gst.ElementFactory.find("webrtcsrc") is not None
