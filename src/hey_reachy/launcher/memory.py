"""Which models suit this machine: they must fit where they will run, and be quick there."""

import platform
import subprocess
from dataclasses import dataclass
from pathlib import Path

import psutil

GB = 1_000_000_000
SYSTEM_AND_SPEECH_BYTES = int(2.5 * GB)
JETSON_MARK = Path("/etc/nv_tegra_release")
METAL_SHARE = 0.7  # of its memory, which is about what macOS lets the GPU use


@dataclass(frozen=True)
class ModelSize:
    name: str
    download: int
    memory: int
    """Bytes when loaded: the weights, and a language model's context."""
    fewest_cores: float = 0
    """To answer within seconds when there is no GPU for it."""


# The strongest first. Each can call tools.
LANGUAGE_MODELS = (
    ModelSize("nemotron-3-nano:30b", 24 * GB, 26 * GB, fewest_cores=float("inf")),
    ModelSize("qwen3:4b-instruct", int(2.5 * GB), int(4.2 * GB), fewest_cores=8),
    ModelSize("qwen3:1.7b", int(1.4 * GB), int(2.6 * GB)),
)
CUDA_VISION_MODEL = ModelSize("nvidia/Cosmos-Reason2-2B", int(4.9 * GB), 6 * GB)
SMALL_VISION_MODEL = ModelSize("HuggingFaceTB/SmolVLM-500M-Instruct", 1 * GB, int(2.5 * GB))
# PyTorch's builds for JetPack 6 are for an older Python than the robot's SDK takes.
JETSON_VISION_MODEL = ModelSize("qwen3-vl:2b-instruct", int(1.9 * GB), 3 * GB)


@dataclass(frozen=True)
class Machine:
    memory: int
    cores: int
    card_memory: int = 0
    """Of its NVIDIA cards."""
    is_jetson: bool = False
    is_apple_silicon: bool = False

    @classmethod
    def this_one(cls) -> "Machine":
        is_jetson = JETSON_MARK.exists()
        return cls(
            psutil.virtual_memory().total,
            psutil.cpu_count(logical=False) or 1,
            0 if is_jetson else _card_memory(),
            is_jetson,
            (platform.system(), platform.machine()) == ("Darwin", "arm64"),
        )

    @property
    def has_gpu(self) -> bool:
        return bool(self.card_memory or self.is_jetson or self.is_apple_silicon)

    @property
    def has_room_for_a_model(self) -> bool:
        return self.memory - SYSTEM_AND_SPEECH_BYTES >= LANGUAGE_MODELS[-1].memory

    def vision_model(self) -> ModelSize:
        if self.is_jetson:
            return JETSON_VISION_MODEL
        has_room = self.card_memory >= CUDA_VISION_MODEL.memory + LANGUAGE_MODELS[-1].memory
        return CUDA_VISION_MODEL if has_room else SMALL_VISION_MODEL

    def language_models(self) -> list[ModelSize]:
        """The strongest first. The smallest is always there, as there is nothing else to try."""
        vision = self.vision_model().memory
        room = self.memory - SYSTEM_AND_SPEECH_BYTES - vision
        if self.is_jetson or self.is_apple_silicon:  # the GPU shares the one memory
            gpu_room = min(room, self.memory * METAL_SHARE) if self.is_apple_silicon else room
        else:
            gpu_room = self.card_memory - vision
        suited = [
            model
            for model in LANGUAGE_MODELS
            if model.memory <= gpu_room
            or (model.memory <= room and self.cores >= model.fewest_cores)
        ]
        return suited or [LANGUAGE_MODELS[-1]]


def _card_memory() -> int:
    query = ["nvidia-smi", "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
    try:
        mebibytes = subprocess.check_output(query, text=True, stderr=subprocess.DEVNULL, timeout=10)
    except (OSError, subprocess.SubprocessError):  # no card, or no driver, which is the same to us
        return 0
    return sum(int(line) for line in mebibytes.split() if line.isdecimal()) * 2**20
