"""The console's addresses."""

import asyncio
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, Field
from pydantic_core import to_json

from cali_nav.configuration import NODES
from cali_nav.console import parameters
from cali_nav.console.access import add_headers, gate
from cali_nav.console.controls import TRIGGERS, Controls
from cali_nav.console.gallery import Gallery
from cali_nav.console.link import converse, refuse_if_held_up
from cali_nav.console.lookout import Lookout
from cali_nav.console.pictures import Layer, ground_after, view_after
from cali_nav.declarations import Declared, validate
from cali_nav.errors import InputError
from cali_nav.nodes import topics

PAGE = Path(__file__).parent / "page"
POLL_PERIOD, POLLS = 0.025, 30
M = TypeVar("M", bound=BaseModel)


class Wish(Declared):
    after: float = 0
    layer: Layer = "labels"


class Goals(Declared):
    goals: list[tuple[float, float]] = Field(min_length=1, max_length=500)
    frame: str = Field(max_length=200)


class Named(Declared):
    name: str = Field(max_length=300)


class Change(Named):
    value: str = Field(max_length=4096)


class Routes:
    def __init__(self, lookout: Lookout, controls: Controls) -> None:
        self._lookout, self._controls = lookout, controls

    def application(self, token: str) -> web.Application:
        node, trigger = (f"{{which:{'|'.join(names)}}}" for names in (NODES, TRIGGERS))
        gets: dict[str, Handler] = {
            "": self._page,
            "/": self._page,
            "/link": self._link,
            "/view": self._view,
            "/ground": self._ground,
            f"/parameters/{node}": self._parameters,
            "/parameters.yaml": self._parameter_file,
            "/samples": self._samples,
            "/thumbnail": self._thumbnail,
        }
        posts: dict[str, Handler] = {
            "/stop": self._stop,
            "/release": self._release,
            "/{which:arm|disarm}": self._arm,
            "/goals": self._goals,
            f"/{trigger}": self._trigger,
            f"/parameters/{node}": self._set,
            "/discard": self._discard,
            "/export": self._export,
        }
        application = web.Application(middlewares=[gate(token), _explaining])
        application.on_response_prepare.append(add_headers)
        application.add_routes(
            web.get(f"/{token}{path}", handler) for path, handler in gets.items()
        )
        application.add_routes(
            web.post(f"/{token}{path}", handler) for path, handler in posts.items()
        )
        application.router.add_static(f"/{token}/page", PAGE)
        return application

    async def _page(self, request: web.Request) -> web.StreamResponse:
        if not request.path.endswith("/"):
            raise web.HTTPFound(f"{request.path}/")
        return web.FileResponse(PAGE / "index.html")

    async def _link(self, request: web.Request) -> web.StreamResponse:
        return await converse(request, self._lookout, self._controls)

    async def _view(self, request: web.Request) -> web.Response:
        wish = validate(Wish, dict(request.query))
        return await _when_there_is_one(partial(view_after, self._lookout, wish.layer, wish.after))

    async def _ground(self, request: web.Request) -> web.Response:
        wish = validate(Wish, dict(request.query))
        return await _when_there_is_one(partial(ground_after, self._lookout, wish.after))

    async def _stop(self, _: web.Request) -> web.Response:
        return _json(await self._controls.stop())

    async def _release(self, request: web.Request) -> web.Response:
        refuse_if_held_up(request)
        return _json(self._controls.release())

    async def _arm(self, request: web.Request) -> web.Response:
        if arming := request.match_info["which"] == "arm":
            refuse_if_held_up(request)
        return _json(await self._controls.arm(arming))

    async def _trigger(self, request: web.Request) -> web.Response:
        if request.match_info["which"] == topics.FOLLOW_TRAIL:
            refuse_if_held_up(request)
        return _json(await self._controls.trigger(request.match_info["which"]))

    async def _goals(self, request: web.Request) -> web.Response:
        body = await _body(request, Goals)
        refuse_if_held_up(request)
        return _json(self._controls.go(body.goals, body.frame))

    async def _parameters(self, request: web.Request) -> web.Response:
        return _json(await parameters.controls_of(self._controls, request.match_info["which"]))

    async def _set(self, request: web.Request) -> web.Response:
        node, change = request.match_info["which"], await _body(request, Change)
        return _json(
            await parameters.set_parameter(self._controls, node, change.name, change.value)
        )

    async def _parameter_file(self, _: web.Request) -> web.Response:
        text = await parameters.as_yaml(self._controls)
        return web.Response(text=text, content_type="application/yaml")

    # The disk's work is left to threads, so that a stop never waits for it.

    async def _samples(self, _: web.Request) -> web.Response:
        return _json(await asyncio.to_thread(Gallery(self._lookout).cards))

    async def _thumbnail(self, request: web.Request) -> web.Response:
        name = validate(Named, dict(request.query)).name
        jpeg = await asyncio.to_thread(Gallery(self._lookout).thumbnail, name)
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def _discard(self, request: web.Request) -> web.Response:
        name = (await _body(request, Named)).name
        return _json(await asyncio.to_thread(Gallery(self._lookout).discard, name))

    async def _export(self, _: web.Request) -> web.Response:
        file = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
        await asyncio.to_thread(Gallery(self._lookout).export, file)
        file.seek(0)
        return web.Response(body=file, content_type="application/zip")


@web.middleware
async def _explaining(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (InputError, OSError) as error:
        raise web.HTTPBadRequest(text=str(error)) from None


async def _body(request: web.Request, kind: type[M]) -> M:
    try:
        return validate(kind, await request.json())
    except ValueError:
        raise InputError("The request is not JSON.") from None


async def _when_there_is_one(find: Callable[[], object]) -> web.Response:
    """Or null after a while. The page asks again only when it is ready for more."""
    for _ in range(POLLS):
        if found := find():
            return _json(found)
        await asyncio.sleep(POLL_PERIOD)
    return _json(None)


def _json(value: object) -> web.Response:
    return web.Response(body=to_json(value), content_type="application/json")
