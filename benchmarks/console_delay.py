"""What an open console adds to the delay from camera to command."""

import argparse
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from cali_nav.bench.footage import ROBOT, footage_of
from cali_nav.bench.live import set_off, started_stack
from cali_nav.bench.player import Feed, Player
from cali_nav.configuration import load_configuration
from cali_nav.processes import child

# What the page asks for, without drawing it: a browser on another machine. Its argument is
# the seconds that it dawdles over each answer.
ELSEWHERE = """
import asyncio, sys, aiohttp
url, dawdling = sys.argv[1], float(sys.argv[2])
async def follow(session, path, after=0):
    while True:
        async with session.get(f"{url}{path}after={after}") as reply:
            await asyncio.sleep(dawdling)
            after = (await reply.json() or {}).get("heard_at", after)
async def converse(session):
    async with session.ws_connect(url + "link") as link:
        while True:
            await link.send_json({})
            await asyncio.sleep(max(dawdling, 0.08))
            await link.receive()
async def main():
    async with aiohttp.ClientSession() as s:
        await asyncio.gather(follow(s, "view?layer=labels&"), follow(s, "ground?"), converse(s))
asyncio.run(main())
"""
HERE = """
import sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=sys.argv[2], env={}).new_page()
    page.goto(sys.argv[1])
    page.wait_for_timeout(600_000)
"""
WATCHERS: dict[str, tuple[str, str] | None] = {
    "No page open": None,
    "A page on another machine": (ELSEWHERE, "0"),
    "The same, 1 s over each answer": (ELSEWHERE, "1"),
    "Chromium on the same cores": (HERE, shutil.which("chromium") or "chromium"),
}


@contextmanager
def console() -> Iterator[str]:
    command = [sys.executable, "-m", "cali_nav.cli", "console", "--robot", ROBOT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def stand(player: Player, seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        player.show(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=8)
    rounds, footage = parser.parse_args().rounds, footage_of(seed=0, seconds=3)
    delays: dict[str, list[float]] = {title: [] for title in WATCHERS}
    with started_stack(footage, Feed(jpeg=False), load_configuration()) as stack, console() as url:
        # In short turns, so that a drift in the machine's speed falls on all alike.
        for title, watcher in list(WATCHERS.items()) * rounds:
            with ExitStack() as watching:
                if watcher:
                    watching.enter_context(
                        child([sys.executable, "-c", watcher[0], url, watcher[1]])
                    )
                stand(stack.player, 1.5)
                set_off(stack.player, footage)
                stack.player.play()
                delays[title].append(1000 * statistics.median(stack.player.delays()))
    for title, found in delays.items():
        ratios = sorted(a / b - 1 for a, b in zip(found, delays["No page open"], strict=True))
        spread = f"{statistics.median(ratios):+.0%} ({ratios[0]:+.0%} to {ratios[-1]:+.0%})"
        print(f"{title:32}{statistics.median(found):5.1f} ms  {spread}")


if __name__ == "__main__":
    main()
