"""Who may use the console: only a page that came from it, by its secret address."""

import hmac

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def gate(token: str) -> Middleware:
    """The token is the first part of every path. A cookie would also go to any other server on
    the same host."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.rel_url.raw_path.removeprefix("/").partition("/")[0]
        if not (given.isascii() and hmac.compare_digest(given, token)):
            raise web.HTTPForbidden(text="Open the address that the console printed at its start.")
        if request.headers.get("Origin", own := f"http://{request.host}") != own:
            raise web.HTTPForbidden(text="Pages of other origins may not use the console.")
        return await handler(request)

    return check


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
