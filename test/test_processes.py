import signal
import subprocess
import sys
from contextlib import suppress

WAITER = """
from cali_nav.processes import stop_requests
stop = stop_requests()
print(flush=True)
while not stop.made:
    pass
input()
"""


def test_a_hail_of_signals_is_one_request_to_stop():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WAITER], **pipes) as process:
        process.stdout.readline()
        for _ in range(5000):
            process.send_signal(signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.communicate(b"\n", timeout=20)
        process.kill()
    assert process.returncode == 0
