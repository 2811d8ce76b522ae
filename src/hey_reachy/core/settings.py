"""The few settings that all features share, and the reading of each feature's own."""

import re
from collections.abc import Iterable
from datetime import datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, cast, get_args

import platformdirs
from pydantic import (
    AfterValidator,
    BeforeValidator,
    DirectoryPath,
    Field,
    FilePath,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import UsageError

APP_FOLDER = "hey-reachy"
DAEMON_PORT = 8000
DEFAULT_ROBOT_NAME = "reachy_mini"


def address_with(**ports: int) -> BeforeValidator:
    return BeforeValidator(lambda v: Address.parse(v, ports) if isinstance(v, str) else v)


def _topic_level(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,64}", name):
        raise ValueError("should be up to 64 letters, digits, dots, dashes or underscores")
    return name


def comma_list(value: object) -> tuple[str, ...]:
    given = value if isinstance(value, tuple) else str(value).split(",")
    return tuple(filter(None, map(str.strip, given)))


def _hours(value: object) -> tuple[time, ...]:
    clock = r"([01]?\d|2[0-4])(?:[:.]([0-5]\d))?"
    if not (found := re.fullmatch(rf"{clock} *[-\u2013] *{clock}", str(value).strip())):
        raise ValueError("should look like 22:00-07:00")
    return tuple(time(int(found[n]) % 24, int(found[n + 1] or 0)) for n in (1, 3))


Lowered = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
FromHome = BeforeValidator(lambda value: Path(value).expanduser())
Folder = Annotated[DirectoryPath, FromHome]
File = Annotated[FilePath, FromHome]
WebAddress = Annotated[Address, NoDecode, address_with(http=80, https=443)]
AnyPath = Annotated[Path, FromHome]
CommaList = BeforeValidator(comma_list)
Port = Annotated[int, Field(ge=1, le=65535)]
Region = Annotated[str, Field(pattern=r"^[a-z0-9-]+$")]
DaemonAddress = Annotated[Address, NoDecode, address_with(http=DAEMON_PORT)]


class Settings(BaseSettings):
    """Each field is read from the variable of that name. docs/settings.md explains them."""

    model_config = SettingsConfigDict(
        frozen=True,
        env_ignore_empty=True,
        enable_decoding=False,
        allow_inf_nan=False,
        str_strip_whitespace=True,
        validate_by_name=True,
    )

    reachy_data_dir: AnyPath = Field(
        default_factory=lambda: platformdirs.user_data_path(APP_FOLDER)
    )
    reachy_models_dir: AnyPath = Field(
        default_factory=lambda: platformdirs.user_cache_path(APP_FOLDER)
    )
    model_source: Annotated[Literal["auto", "huggingface", "none"], Lowered] = "auto"
    reachy_host: DaemonAddress = Address("http", "localhost", DAEMON_PORT)
    robot_name: Annotated[str, AfterValidator(_topic_level)] = DEFAULT_ROBOT_NAME
    quiet_hours: Annotated[tuple[time, time], BeforeValidator(_hours)] | None = None
    wake_timeout_seconds: float = Field(120, gt=0, le=3600)

    def is_quiet_now(self) -> bool:
        if not self.quiet_hours:
            return False
        (start, end), now = self.quiet_hours, datetime.now().time()
        return start <= now < end if start <= end else not end <= now < start

    def check_beside(self, others: "AllSettings") -> None:
        """Raise ValueError if these do not go with another feature's settings."""


class AwsSettings(Settings):
    aws_region: Region = "us-east-1"


Kind = TypeVar("Kind", bound=Settings)


class AllSettings:
    """Reads the environment once for each kind. Flags that are not None win over it."""

    def __init__(self, kinds: Iterable[type[Settings]], **flags: Any) -> None:
        self.by_kind: dict[type[Settings], Any] = {}
        self.flags = {name: value for name, value in flags.items() if value is not None}
        problems = []
        for kind in kinds:
            given = {k: v for k, v in self.flags.items() if k in kind.model_fields}
            try:
                self.by_kind[kind] = kind(**given)
            except ValidationError as error:
                # Values stay out of the message: some are secrets.
                problems += [
                    "".join(f"{str(name).upper()}: " for name in problem["loc"][:1])
                    + problem["msg"].removeprefix("Value error, ")
                    for problem in error.errors()
                ]
        if problems:
            raise WrongSetting("; ".join(dict.fromkeys(problems)))

    def __getitem__(self, kind: type[Kind]) -> Kind:
        return cast(Kind, self.by_kind[kind])

    def values(self) -> dict[str, Any]:
        """By their names in the environment."""
        return {name.upper(): value for each in self.by_kind.values() for name, value in each}


def read_settings(kind: type[Kind], **flags: Any) -> Kind:
    return AllSettings([kind], **flags)[kind]


class WrongSetting(UsageError):
    def __init__(self, problem: object) -> None:
        self.problem = f"{problem}."
        super().__init__(f"Wrong setting. {problem}. Correct it in .env or the environment.")


def is_a_path(annotation: object) -> bool:
    return annotation is Path or any(map(is_a_path, get_args(annotation)))


def is_none(setting: str | None) -> bool:
    """Whether a device setting says `none`, which switches that device off."""
    return setting is not None and setting.lower() == "none"
