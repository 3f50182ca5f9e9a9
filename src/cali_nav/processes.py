"""Child processes that end with their parent."""

import ctypes
import os
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)


def end_with_parent(stop_signal: signal.Signals) -> None:
    _LIBC.prctl(_PR_SET_PDEATHSIG, int(stop_signal))


@contextmanager
def child(
    command: Sequence[str | Path],
    environment: Mapping[str, str] | None = None,
    output: IO[str] | None = None,
    stop_signal: signal.Signals = signal.SIGTERM,
    folder: Path | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """Runs `command` for the length of the block. It is stopped even if we are killed."""
    process = subprocess.Popen(
        command,
        env=environment,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        # Out of the terminal's reach, so that Ctrl-C stops things in our order.
        start_new_session=True,
        preexec_fn=lambda: end_with_parent(stop_signal),
    )
    try:
        yield process
    finally:
        process.send_signal(stop_signal)
        try:
            process.wait(timeout=8)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class StopRequest:
    """A plain flag. An Event takes a lock, on which one signal's handler can block another's."""

    made = False

    def make(self, *_: object) -> None:
        self.made = True


def stop_requests() -> StopRequest:
    """Ctrl-C, SIGTERM and a closed terminal make the request, in place of ending the program."""
    request = StopRequest()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, request.make)
    return request
