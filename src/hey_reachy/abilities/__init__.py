"""What a household asks for. Each folder has its own skills, words, data and page."""

from importlib import import_module
from pathlib import Path
from types import ModuleType


def of_each_ability(module: str) -> list[ModuleType]:
    """From each folder that has it. No list names the abilities, so a folder may be deleted."""
    found = sorted(Path(__file__).parent.glob(f"*/{module}.py"))
    return [import_module(f"{__name__}.{file.parent.name}.{module}") for file in found]
