"""Loads the small models that run inside the assistant's process."""

from pathlib import Path
from typing import Any


def light_session(file: Path, threads: int = 1) -> Any:
    # onnxruntime must load after its telemetry switch is set.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # A thread that spins while it waits takes a core from the language model and the motors.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # the arena keeps the longest input's memory
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
