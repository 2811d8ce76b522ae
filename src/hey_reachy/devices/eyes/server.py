"""The vision server: `GET /health` and `POST /look`, on this machine only."""

import asyncio
import base64
import io
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import wait

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from PIL import Image
from pydantic import BaseModel, Field

from hey_reachy.core.addresses import names_this_machine
from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.core.installation import command
from hey_reachy.core.serving import WebServer, listen_on, size_refusal

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 12_000_000
MAX_PIXELS = 40_000_000
BUSY_SECONDS = 60


class Look(BaseModel):
    question: str = Field("", max_length=4000)
    image_b64: str
    max_new_tokens: int = Field(128, ge=1, le=2048)


class VisionService:
    def __init__(self) -> None:
        self.model: Callable[[str, Image.Image, int, threading.Event], str] | None = None
        """None until it is loaded."""
        self._one_at_a_time = threading.Lock()

    def health(self) -> JSONResponse:
        ready = self.model is not None
        return JSONResponse({"ready": ready}, status_code=200 if ready else 503)

    async def look(self, look: Look, request: Request) -> dict[str, str | float]:
        """An asker who hangs up frees the processor at once, as a glance must for a wake."""
        unwanted = threading.Event()
        hanging_up = asyncio.ensure_future(request.receive())
        hanging_up.add_done_callback(lambda _: unwanted.set())
        try:
            return await asyncio.to_thread(self._answer, look, unwanted)
        except InterruptedError as error:
            raise HTTPException(499, "The asker has gone.") from error
        finally:
            hanging_up.cancel()

    def _answer(self, look: Look, unwanted: threading.Event) -> dict[str, str | float]:
        if self.model is None:
            raise HTTPException(503, "The model is still loading.", {"Retry-After": "1"})
        started = time.monotonic()
        image = _decode(look.image_b64)
        if not self._one_at_a_time.acquire(timeout=BUSY_SECONDS):
            raise HTTPException(503, "The model is busy.")
        try:
            question = look.question or "Describe what you see."
            answer = self.model(question, image, look.max_new_tokens, unwanted)
        finally:
            self._one_at_a_time.release()
        return {"answer": answer, "seconds": round(time.monotonic() - started, 3), "mode": "image"}


def _decode(image_b64: str) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(base64.b64decode(image_b64)), formats=("JPEG", "PNG"))
        if image.width * image.height > MAX_PIXELS:
            raise HTTPException(413, f"The image has over {MAX_PIXELS} pixels.")
        return image.convert("RGB")
    except (ValueError, OSError, Image.DecompressionBombError) as error:
        raise HTTPException(400, "image_b64 is not a JPEG in base64.") from error


async def _guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    host = request.headers.get("host", "")
    if not names_this_machine(host, "127.0.0.1") or "origin" in request.headers:
        return JSONResponse({"detail": "No web page may use this server."}, status_code=403)
    if refusal := size_refusal(request.headers, MAX_BODY_BYTES):
        return JSONResponse({"detail": refusal[1]}, refusal[0])
    return await proceed(request)


def serve(model_name: str, port: int) -> None:
    """Answer /health at once, load the model meanwhile, and serve until interrupted."""
    service = VisionService()
    api = FastAPI(openapi_url=None)
    api.middleware("http")(_guard)
    api.get("/health")(service.health)
    api.post("/look")(service.look)
    server = WebServer(api, listen_on("127.0.0.1", port, "Free that port, or set COSMOS_PORT."))
    server.start()
    try:
        from hey_reachy.devices.eyes.vision_model import TransformersModel

        model = TransformersModel(model_name)
    except (OSError, ValueError, ImportError, RuntimeError) as error:
        raise VisionUnavailable(
            f"Cannot load the vision model {model_name}: {error} "
            f"Run {command('setup')}, or set COSMOS_MODEL."
        ) from error
    service.model = model.answer
    log.info("Vision: %s is ready on %s.", model_name, model.device)
    wait(server.serving)
