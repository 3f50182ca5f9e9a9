"""The page's live connection, which carries the state one way and hand driving the other."""

import time
from contextlib import suppress
from typing import Annotated

from aiohttp import WSMsgType, web
from pydantic import Field, ValidationError
from pydantic_core import to_json

from cali_nav.console.controls import Controls
from cali_nav.console.lookout import Lookout
from cali_nav.console.state import snapshot
from cali_nav.declarations import Declared

LATE = 0.3
"""A command that comes this long (s) after the state that it answers was held up on its way."""
Share = Annotated[float, Field(ge=-1, le=1)]


class Turn(Declared):
    drive: tuple[Share, Share] | None = None
    """Forward and left, while the operator holds the pad."""


async def converse(
    request: web.Request, lookout: Lookout, controls: Controls
) -> web.StreamResponse:
    """The two sides take turns, so nothing queues up for a slow page, or behind a stalled link."""
    link = web.WebSocketResponse(max_msg_size=1000, heartbeat=5, compress=False)
    await link.prepare(request)
    answered_at, driving = 0.0, False
    try:
        with suppress(ValidationError, ConnectionError):
            async for message in link:
                if message.type != WSMsgType.TEXT:
                    break
                drive = Turn.model_validate_json(message.data).drive
                drive = drive if time.monotonic() < answered_at + LATE else None
                # Even a zero takes over from the planner, so one is sent only on letting go.
                if drive or driving:
                    controls.drive(*drive or (0, 0))
                driving, answered_at = bool(drive), time.monotonic()
                await link.send_str(to_json(snapshot(lookout)).decode())
    finally:
        if driving:
            controls.drive(0, 0)
    return link
