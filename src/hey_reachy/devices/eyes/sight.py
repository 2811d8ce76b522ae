"""Asks a vision model about a fresh frame."""

import base64
from dataclasses import dataclass
from typing import Any

import httpx
import tenacity

from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.core.installation import command
from hey_reachy.devices.eyes.camera import Camera, Frame

ANSWER_SECONDS = 90.0
ANSWER_TOKENS = 96
LOADING_SECONDS = 60


@dataclass(frozen=True)
class Sight:
    camera: Camera
    model: "VisionServer | OllamaVision"

    async def answer(self, question: str, frame: Frame) -> str:
        answer = await self.model.answer(question, base64.b64encode(frame.jpeg()).decode())
        if not answer.strip():
            raise VisionUnavailable("The vision model gave an empty answer.")
        return answer.strip()


@dataclass(frozen=True)
class VisionServer:
    address: Address

    async def answer(self, question: str, image_b64: str) -> str:
        body = {"question": question, "image_b64": image_b64, "max_new_tokens": ANSWER_TOKENS}
        remedy = (
            f"Run {command('setup')} to install vision, or set COSMOS_URL or OLLAMA_VISION_MODEL."
        )
        return await _ask(self.address, "/look", body, "answer", remedy)


@dataclass(frozen=True)
class OllamaVision:
    address: Address
    model: str

    async def answer(self, question: str, image_b64: str) -> str:
        body = {
            "model": self.model,
            "prompt": question,
            "images": [image_b64],
            "stream": False,
            "think": False,
            "options": {"num_predict": ANSWER_TOKENS},
        }
        remedy = f"Start Ollama, and run `ollama pull {self.model}`."
        return await _ask(self.address, "/api/generate", body, "response", remedy)


async def _ask(server: Address, route: str, body: dict[str, Any], key: str, remedy: str) -> str:
    patiently = tenacity.AsyncRetrying(  # a server that is still loading says when to come back
        retry=tenacity.retry_if_result(
            lambda r: r.status_code == 503 and "Retry-After" in r.headers
        ),
        wait=tenacity.wait_fixed(1),
        stop=tenacity.stop_after_delay(LOADING_SECONDS),
        retry_error_callback=lambda tries: tries.outcome and tries.outcome.result(),
    )
    try:
        async with httpx.AsyncClient(
            timeout=httpx.Timeout(ANSWER_SECONDS, connect=3),
            trust_env=not server.is_local,
            auth=server.login,
        ) as client:
            response: httpx.Response = await patiently(client.post, server.url + route, json=body)
        if response.is_error:
            raise ValueError(f"{response.status_code} {response.text[:200]}")
        return str(response.json()[key] or "")
    except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
        raise VisionUnavailable(
            f"The vision model at {server.url} did not answer ({error!r}). {remedy}"
        ) from error
