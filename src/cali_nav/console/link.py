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
from cali_nav.declarations import Declared, validate
from cali_nav.errors import InputError
from cali_nav.planning.settings import LONGEST_TELEOP

LATE = 0.3
"""A command that comes this long (s) after the state that it answers was held up on its way."""
LATE_REQUEST = 2.0
Share = Annotated[float, Field(ge=-1, le=1)]


class _Sent(Declared):
    clock: float


class Turn(Declared):
    drive: tuple[Share, Share] | None = None
    """Forward and left, while the operator holds the pad."""
    stop: bool = False
    """Comes out of turn and gets no answer. The page's other requests may have to queue."""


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
                turn = Turn.model_validate_json(message.data)
                if turn.stop:
                    controls.press_stop()
                    continue
                drive = turn.drive if time.monotonic() < answered_at + LATE else None
                # Even a zero takes over from the planner, so one is sent only on letting go.
                if drive or driving:
                    controls.drive(*drive or (0, 0))
                driving, answered_at = bool(drive), time.monotonic()
                await link.send_str(to_json(snapshot(lookout)).decode())
    finally:
        # Any later, the guard has stopped the robot, and the operator may have armed it again.
        if driving and time.monotonic() < answered_at + LONGEST_TELEOP:
            controls.drive(0, 0)
    return link


def refuse_if_held_up(request: web.Request) -> None:
    """For what could set the robot moving. The page sends the clock of its last snapshot."""
    sent = validate(_Sent, {"clock": request.headers.get("Console-Clock", 0)})
    if time.monotonic() > sent.clock + LATE_REQUEST:
        raise InputError("That was held up on its way here, and was not obeyed. Try again.")
