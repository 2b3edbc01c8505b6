"""What a request must pass before any route sees it, and the headers of every answer."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from polyseme.web import limits, notices

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TOO_LARGE = f"The request is past the limit of {limits.BODY_BYTES:,} bytes. Send it in parts."
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


class Guard:
    """Checking the Host stops a site that points its own name at this machine (DNS rebinding)."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app = app
        self._hosts = {host.lower().strip("[]") for host in (*_LOOPBACK, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def receive_counted() -> Message:  # A body sent in chunks declares no length.
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limits.BODY_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        app = self._app
        if refusal := self._refusal(scope):
            app = JSONResponse({"detail": refusal[1]}, refusal[0])
        with notices.redirected():
            return await app(scope, receive_counted, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = dict(scope["headers"])
        if _host_name(headers.get(b"host", b"")) not in self._hosts:
            return 400, "This server is not known by that Host. Use localhost, or allow the name."
        is_foreign = headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site")
        # The path of an application that is mounted in another starts with its prefix.
        route = scope["path"].removeprefix(scope.get("root_path", "") + "/")
        if is_foreign and route.lstrip("/").startswith("api/"):
            return 403, "The pages of other sites may not call this API."
        if len(scope["query_string"]) > limits.ADDRESS_BYTES:
            return 414, f"The address is past the limit of {limits.ADDRESS_BYTES:,} bytes."
        if int(headers.get(b"content-length", 0)) > limits.BODY_BYTES:
            return 413, _TOO_LARGE
        return None


def _host_name(header: bytes) -> str | None:
    try:
        return urlsplit("//" + header.decode("latin-1")).hostname
    except ValueError:
        return None
