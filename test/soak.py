"""Drives the stand-in ROSbot to and fro through the bridge at 30 Hz, and prints memory and delay.

It needs the ROS 1 packages that .ci/run lists.
"""

import argparse
import itertools
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from cali_nav.nodes import topics
from cali_nav.planning.odometry_messages import seconds
from cali_nav.sim.forest import generate_forest
from support.colour_model import write_colour_model
from support.field import stack_in_field


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30)
    minutes = parser.parse_args().minutes
    forest = generate_forest(3, length=14)
    ends = itertools.cycle([forest.goals_from_start()[0], (0, 0)])
    # A goal out of reach, so that the judge goes on watching for contact.
    scene = forest.changed({"goals": [(60, 60)], "time_limit": 7200})
    with tempfile.TemporaryDirectory() as name:
        folder, delays, legs = Path(name), [], 0
        os.environ["XDG_DATA_HOME"] = name
        model = write_colour_model(folder / "colours.onnx")
        with stack_in_field(model, folder, scene) as (field, operator):

            def on_command(command):
                delays.append(time.time() - seconds(command.header.stamp))

            operator.node.create_subscription(
                topics.PLANNED.type, topics.PLANNED.name, on_command, 10
            )
            field.start_robot(watchdog=True, rate=30)
            operator.wait_until_ready()
            operator.arm()
            ours = [psutil.Process(p.pid) for p in (*operator.processes.values(), field.bridge)]
            ours += ours[-1].children()
            print("minute, commands/s, delay in ms (10%, median, 99%), legs, contact, MB of each")
            for minute in range(1, minutes + 1):
                delays.clear()
                end = time.monotonic() + 60
                while time.monotonic() < end:
                    if operator.status.startswith(("idle", "reached", "blocked")):
                        legs += operator.status.startswith("reached")
                        operator.send_goal(*next(ends))
                    for heard in operator.heard.values():
                        del heard[:-1]
                    operator.spin(1)
                spread = np.percentile(delays, [10, 50, 99]) * 1000
                memory = [round(process.memory_info().rss / 1e6) for process in ours]
                rate, contact = len(delays) / 60, field.latest("outcome")
                print(minute, f"{rate:.1f}", spread.round(1), legs, contact, memory, flush=True)
                field.log.clear()


if __name__ == "__main__":
    main()
