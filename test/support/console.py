import json
import re
import time
import urllib.request
from contextlib import contextmanager
from urllib.error import HTTPError

from playwright.sync_api import sync_playwright

from cali_nav.processes import child


@contextmanager
def console_of(log, *arguments):
    """Runs `cali` with `arguments`, and gives the address that its console prints."""
    with log.open("w") as output, child(["cali", *map(str, arguments)], output=output) as process:
        while not (found := re.search(r"Console: (\S+)\n", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.1)
        yield found[1]


def fetch(url, body=None, **headers):
    """The status and the content."""
    data = None if body is None else json.dumps(body).encode()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(urllib.request.Request(url, data, headers)) as reply:
            return reply.status, reply.read()
    except HTTPError as error:
        return error.code, error.read()


@contextmanager
def page_at(url, chromium, width=1366, height=768, **options):
    with sync_playwright() as playwright:
        # The ROS wheels' libraries would take the place of the system's.
        browser = playwright.chromium.launch(executable_path=chromium, env={})
        page, faults = browser.new_page(viewport={"width": width, "height": height}, **options), []
        page.on("pageerror", faults.append)
        page.goto(url)
        yield page
        assert faults == []
        browser.close()
