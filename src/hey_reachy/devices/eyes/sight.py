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
    server: Address
    ollama_model: str | None = None
    """None where the server is a vision server, and not Ollama."""

    async def answer(self, question: str, frame: Frame) -> str:
        image = base64.b64encode(frame.jpeg()).decode()
        if self.ollama_model:
            body = {"model": self.ollama_model, "prompt": question, "images": [image]}
            how = {"stream": False, "think": False, "options": {"num_predict": ANSWER_TOKENS}}
            remedy = f"Start Ollama, and run `ollama pull {self.ollama_model}`."
            return await self._ask("/api/generate", body | how, "response", remedy)
        look = {"question": question, "image_b64": image, "max_new_tokens": ANSWER_TOKENS}
        remedy = (
            f"Run {command('setup')} to install vision, or set COSMOS_URL or OLLAMA_VISION_MODEL."
        )
        return await self._ask("/look", look, "answer", remedy)

    async def _ask(self, route: str, body: dict[str, Any], key: str, remedy: str) -> str:
        try:
            response = await _post_patiently(self.server, route, body)
            if response.is_error:
                raise ValueError(f"{response.status_code} {response.text[:200]}")
            answer = str(response.json()[key] or "").strip()
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            raise VisionUnavailable(
                f"The vision model at {self.server.url} did not answer ({error!r}). {remedy}"
            ) from error
        if not answer:
            raise VisionUnavailable("The vision model gave an empty answer.")
        return answer


async def _post_patiently(server: Address, route: str, body: dict[str, Any]) -> httpx.Response:
    patiently = tenacity.AsyncRetrying(  # a server that is still loading says when to come back
        retry=tenacity.retry_if_result(
            lambda r: r.status_code == 503 and "Retry-After" in r.headers
        ),
        wait=tenacity.wait_fixed(1),
        stop=tenacity.stop_after_delay(LOADING_SECONDS),
        retry_error_callback=lambda tries: tries.outcome and tries.outcome.result(),
    )
    timeout, trust_env = httpx.Timeout(ANSWER_SECONDS, connect=3), not server.is_local
    async with httpx.AsyncClient(timeout=timeout, trust_env=trust_env, auth=server.login) as client:
        return await patiently(client.post, server.url + route, json=body)
