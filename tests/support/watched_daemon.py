"""The SDK's daemon, which also writes each new target of the nine motors to a file."""

import json
import sys
import time
from pathlib import Path

from reachy_mini.daemon.app.main import main
from reachy_mini.daemon.backend.abstract import Backend


def watch(file):
    solve, pin = Backend.update_target_head_joints_from_ik, Backend.set_target_head_joint_positions

    def noting(change):
        def changed(backend, *arguments, **more):
            change(backend, *arguments, **more)
            antennas = backend.target_antenna_joint_positions
            if antennas is not None:
                angles = [*backend.target_head_joint_positions, *antennas]
                head = backend.target_head_pose
                facing = [0.0] * 3 if head is None else head[:3, 0]
                print(json.dumps([time.monotonic(), *angles, *facing]), file=file, flush=True)

        return changed

    Backend.update_target_head_joints_from_ik = noting(solve)
    Backend.set_target_head_joint_positions = noting(pin)


if __name__ == "__main__":
    with Path(sys.argv.pop(1)).open("a") as targets:
        watch(targets)
        main()
