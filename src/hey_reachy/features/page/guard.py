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
OPEN_ROUTES = ("/api/login", "/api/pairing")
POLICY = (
    "default-src 'self'; img-src 'self' blob:; media-src blob:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors "
)
DASHBOARDS = "tauri://localhost http://tauri.localhost https://tauri.localhost"  # they frame an app
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def is_same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


class Guard:
    def __init__(self, app: ASGIApp, bound_to: str, token: str, *, is_an_app: bool) -> None:
        self.token = token
        # A browser gets this key in place of the token, and one cookie for each robot.
        digest = hmac.new(token.encode(), b"cookie", hashlib.sha256).hexdigest()
        self.cookie, self.key = f"reachy-{digest[:8]}", digest[8:]
        self.has_admitted = False
        self._app = app
        self._bound_to = bound_to
        self._policy = POLICY + (DASHBOARDS if is_an_app else "'none'")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS | {"Content-Security-Policy": self._policy})
                if scope["path"].startswith("/api/"):
                    headers["Cross-Origin-Resource-Policy"] = "same-origin"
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
        if refusal := size_refusal(headers, MOST_BODY_BYTES):
            return refusal
        if not path.startswith("/api/"):  # the empty page, which a dashboard knocks at
            return None
        is_foreign = origin not in (None, f"http://{host}", f"https://{host}")
        if is_foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return 403, "Another site may not use this page."
        if path in OPEN_ROUTES:
            return None
        if not self._is_known(request):
            return 401, "Open the link that the assistant printed, or give its token."
        self.has_admitted = True
        return None

    def _is_known(self, request: HTTPConnection) -> bool:
        """In a dashboard's frame there are no cookies, so the page sends the key itself."""
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        keys = (
            bearer,
            request.cookies.get(self.cookie, ""),
            *request.scope.get("subprotocols", ()),
        )
        return is_same(bearer, self.token) or any(is_same(each, self.key) for each in keys)
