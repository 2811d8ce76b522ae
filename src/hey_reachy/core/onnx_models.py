"""Loads the small models that run inside the assistant's process."""

from pathlib import Path
from typing import Any


def light_session(file: Path) -> Any:
    # onnxruntime must load after its telemetry switch is set.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the other cores belong to the model and the motors
    options.enable_cpu_mem_arena = False  # the arena keeps the longest input's memory
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
