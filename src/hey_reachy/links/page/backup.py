"""All of an owner's data as one zip file, and its way back."""

import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from hey_reachy.core.errors import UsageError
from hey_reachy.core.redaction import holds_a_secret
from hey_reachy.core.settings import Chosen, choices_in
from hey_reachy.core.storage import LOCK_SECONDS, MOST_BYTES, editing_lock, explained, refuse_newer
from hey_reachy.launcher.assets import require_room
from hey_reachy.links.page import preferences
from hey_reachy.wiring.app import App
from hey_reachy.wiring.openings import the_check_before_a_restore

MARK, SETTINGS, EARLIER = "hey-reachy-backup.json", "settings.v1.json", "before-restore.zip"
DATA = r"[\w.-]+\.(json|ics)|lake\.duckdb|(sessions|user_personalities)(/\w[\w'\u2019.-]*)+"
# These can run programs, or hold keys. The page never writes them.
BY_HAND = r"(?i:(tools|user_personalities)/.*\.py|tools/[\w.-]+|mcp\.json|\.env)"
WITH_KEYS = ("mcp.json", ".env")
THIS_ROBOTS = ("page_token.json", MARK)
PIECE_BYTES = 2**20


class _Mark(BaseModel):
    version: Literal[1] = 1


@contextmanager
def _held_still(folder: Path) -> Iterator[None]:
    lake = FileLock(folder / "lake.lock", LOCK_SECONDS)
    with explained(folder), lake, editing_lock(folder / SETTINGS):
        yield


def write(folder: Path, out: IO[bytes], *, with_keys: bool) -> None:
    chosen = choices_in(folder).read()
    values = {k: e for k, e in chosen.values.items() if with_keys or not holds_a_secret(k, e)}
    left_out = (SETTINGS, *THIS_ROBOTS, *(() if with_keys else WITH_KEYS))
    with _held_still(folder), ZipFile(out, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(MARK, _Mark().model_dump_json())
        archive.writestr(SETTINGS, chosen.model_copy(update={"values": values}).model_dump_json())
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            name = file.relative_to(folder).as_posix()
            if re.fullmatch(f"{DATA}|{BY_HAND}", name) and name not in left_out:
                archive.write(file, name)


def restore(given: IO[bytes], app: App) -> list[str]:
    """Nothing is replaced until all of it has been read. Returns what was left out."""
    folder = app.data_folder
    with explained(folder), tempfile.TemporaryDirectory(dir=folder) as scratch:
        chosen, names, left_out = _unpack(given, Path(scratch))
        for name in (each for each in names if each.endswith(".json")):
            found = re.search(rb'"version": ?(\d+)', Path(scratch, name).read_bytes())
            refuse_newer(folder / name, int(found[1]) if found else 1)
        the_check_before_a_restore(app)()
        with (folder / EARLIER).open("wb") as earlier:
            write(folder, earlier, with_keys=True)
        with _held_still(folder):
            for name in names:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).replace(folder / name)
    return [*left_out, *preferences.take_over(chosen.values, app)]


def _unpack(given: IO[bytes], scratch: Path) -> tuple[Chosen, list[str], list[str]]:
    try:
        with ZipFile(given) as archive:
            if max(archive.getinfo(each).file_size for each in (MARK, SETTINGS)) > MOST_BYTES:
                raise BadZipFile
            _Mark.model_validate_json(archive.read(MARK))
            chosen = Chosen.model_validate_json(archive.read(SETTINGS))
            by_hand = [each for each in archive.namelist() if re.fullmatch(BY_HAND, each)]
            others = {*archive.namelist()} - {SETTINGS, *THIS_ROBOTS, *by_hand}
            names = sorted(each for each in others if re.fullmatch(DATA, each))
            size = sum(archive.getinfo(each).file_size for each in names)
            require_room("The backup", size, scratch)
            archive.extractall(scratch, names)
    except ValidationError as error:
        raise UsageError("That backup is from a newer release. Update this app first.") from error
    except (BadZipFile, KeyError, zlib.error) as error:
        raise UsageError("That file is damaged, or is no backup of Hey Reachy.") from error
    return chosen, names, by_hand


def add_routes(app: App, api: APIRouter) -> None:
    @api.get("/backup")
    def download(with_keys: bool = False) -> StreamingResponse:
        def pieces() -> Iterator[bytes]:
            with out:
                yield from iter(lambda: out.read(PIECE_BYTES), b"")

        out = tempfile.TemporaryFile(dir=app.data_folder)  # noqa: SIM115
        write(app.data_folder, out, with_keys=with_keys)
        out.seek(0)
        return StreamingResponse(pieces(), media_type="application/zip")

    @api.put("/backup")
    async def upload(request: Request) -> list[str]:
        require_room("The backup", int(request.headers["content-length"]), app.data_folder)
        with tempfile.TemporaryFile(dir=app.data_folder) as given:
            async for piece in request.stream():
                given.write(piece)
            return await run_in_threadpool(restore, given, app)
