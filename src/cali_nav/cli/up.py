"""`cali up`: the launch file's processes, without ROS's launch tools."""

import sys
import time
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from cali_nav.bringup import VITAL, Bringup, all_processes, running
from cali_nav.errors import InputError
from cali_nav.isolation import enter_private_network
from cali_nav.processes import stop_requests


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("settings", nargs="*", metavar="NAME:=VALUE")
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.epilog = "\n".join(
        f"  {name + ':=':13}{field.description}" for name, field in Bringup.model_fields.items()
    )


def run(arguments: Namespace) -> int:
    if malformed := [text for text in arguments.settings if ":=" not in text]:
        raise InputError(f"'{malformed[0]}' is not of the form name:=value, such as sim:=true.")
    bringup = Bringup.parse(dict(text.split(":=", 1) for text in arguments.settings))
    if bringup.sim:
        print(enter_private_network(keep_users_domain=True), flush=True)
    stop = stop_requests()
    with running(all_processes(bringup)) as processes:
        while not stop.made:
            time.sleep(0.1)
            for name, process in processes.items():
                if (status := process.poll()) is not None:
                    print(f"cali up: {name} ended with status {status}", file=sys.stderr)
                    # The others stay, so that the guard can hold the robot and say why.
                    del processes[name]
                    if name in VITAL:
                        return 1
                    break
    return 0
