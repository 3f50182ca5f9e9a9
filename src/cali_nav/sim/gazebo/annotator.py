"""Stands in for the person who labels: paints a mission's samples from the simulator."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cali_nav.geometry.pose import Pose
from cali_nav.perception.classes import CLASSES
from cali_nav.samples.sample import Sample, encode_ids
from cali_nav.sim.gazebo.studio import open_studio
from cali_nav.sim.gazebo.world import lens_of
from cali_nav.sim.kinds import classes_of
from cali_nav.sim.mission import Mission
from cali_nav.sim.viewpoints import Viewpoint


def true_labels(
    samples: Sequence[Sample], mission: Mission, trajectory: Path, clock_start: float
) -> dict[str, bytes]:
    """Each sample's view is taken again from where the robot truly was. The ground must be flat."""
    times, xs, ys, yaws = np.loadtxt(trajectory, delimiter=",", skiprows=1, ndmin=2).T
    mount, labels = mission.robot.camera, {}
    with open_studio(mission.scene, lens_of(mission.robot)) as studio:
        for sample in samples:
            time = sample.record.stamp - clock_start
            x, y, yaw = (float(np.interp(time, times, part)) for part in (xs, ys, np.unwrap(yaws)))
            lens = Pose(x, y, yaw).moved_by(mount.ahead)
            view = Viewpoint(lens.x, lens.y, mount.height, 0, mount.tilt, yaw)
            _, kinds = studio.photograph(view)
            labels[sample.name] = encode_ids(classes_of(kinds), CLASSES)
    return labels
