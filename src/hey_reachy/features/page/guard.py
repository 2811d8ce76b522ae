"""Lets no stranger in: not another site in the owner's browser, and not another machine."""

import hashlib
import hmac

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hey_reachy.core.addresses import names_this_machine
from hey_reachy.core.serving import size_refusal

MOST_BODY_BYTES = 128 * 1024
LOGIN = "/api/login"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def cookie_for(token: str) -> tuple[str, str]:
    """Its name and value. The browser keeps no copy of the token, and one cookie for each robot."""
    digest = hmac.new(token.encode(), b"cookie", hashlib.sha256).hexdigest()
    return f"reachy-{digest[:8]}", digest[8:]


def is_same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


class Guard:
    def __init__(self, app: ASGIApp, bound_to: str, token: str) -> None:
        self._app = app
        self._token = token
        self._bound_to = bound_to

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if not (refusal := self._refusal(HTTPConnection(scope))):
            await self._app(scope, receive, with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await JSONResponse({"detail": refusal[1]}, refusal[0])(scope, receive, with_headers)

    def _refusal(self, request: HTTPConnection) -> tuple[int, str] | None:
        headers, path = request.headers, request.scope["path"]
        host, origin = headers.get("host", ""), headers.get("origin")
        if not names_this_machine(host, self._bound_to):
            return 403, "Open the page by this machine's address or name."
        is_api = path.startswith("/api")
        is_foreign = origin not in (None, f"http://{host}", f"https://{host}")
        is_embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or (is_api and is_embedded):
            return 403, "Another site may not use this page."
        if refusal := size_refusal(headers, MOST_BODY_BYTES):
            return refusal
        if is_api and path != LOGIN and not self._has_token(request):
            return 401, "Open the link that the assistant printed, or give its token."
        return None

    def _has_token(self, request: HTTPConnection) -> bool:
        by_header = is_same(request.headers.get("authorization", ""), f"Bearer {self._token}")
        name, value = cookie_for(self._token)
        return by_header or is_same(request.cookies.get(name, ""), value)
