import numpy as np
import pytest

from cali_nav.geometry.camera import Camera
from cali_nav.geometry.lens import Lens
from cali_nav.geometry.pose import STOP, Pose
from cali_nav.perception.classes import CLASSES
from cali_nav.perception.cost_image import build_costs
from cali_nav.perception.settings import CostSettings
from cali_nav.planning.ground_scan import GroundScanner
from cali_nav.planning.memory import GroundMemory
from cali_nav.planning.odometry import Odometry
from cali_nav.planning.settings import PlannerSettings
from cali_nav.sim.kinematic.painter import Painter
from support.driving import scene_with

ORIGIN = Pose()


class Watcher:
    def __init__(self, robot):
        self.camera = Camera(Lens.ideal(320, 240, robot.camera.field_of_view), robot.camera)
        self.scanner = GroundScanner(self.camera, PlannerSettings())
        self.memory, self.time = GroundMemory(robot.footprint, PlannerSettings()), 0.0

    def look(self, frames, pose=ORIGIN, pitch=0.0, **contents):
        labels = Painter(scene_with(**contents), self.camera).paint(pose, 0, pitch)
        costs = build_costs(labels, None, CLASSES, CostSettings())
        for _ in range(frames):
            self.time += 0.1
            self.memory.advance(self.time, pose, self.camera.blind_distance)
            self.memory.update(
                self.scanner.scan(costs, Odometry(self.time, pose, STOP, 0, pitch)), pose
            )

    def at(self, x, y=0.0):
        cell = self.memory.grid.cells_of(np.array([x, y]))
        return (
            "blocked"
            if self.memory.blocked()[cell]
            else "free"
            if self.memory.free()[cell]
            else "unknown"
        )


@pytest.fixture
def watcher(rosbot):
    return Watcher(rosbot)


@pytest.mark.parametrize("pitch", [0, 0.04, -0.04])
def test_only_the_lower_edge_is_marked_and_behind_it_is_unknown(robot, pitch):
    watcher = Watcher(robot)
    watcher.look(3, pitch=pitch, trunks=[(1.23, 0, 0.2)])
    found = [watcher.at(x) for x in (0.36, 0.8, 1.02, 1.25, 1.8)]
    assert found == ["unknown", "free", "blocked", "unknown", "unknown"]
    assert watcher.at(1.3, 0.55) == "free"


def test_an_obstacle_is_believed_at_once_and_forgotten_slowly(watcher):
    watcher.look(3)
    watcher.look(1, trunks=[(1.03, 0, 0.2)])
    assert watcher.at(0.82) != "free"
    watcher.look(2, trunks=[(1.03, 0, 0.2)])
    watcher.look(3)
    assert watcher.at(0.82) == "blocked"
    watcher.look(4)
    assert watcher.at(0.82) == "free"


def test_one_frame_that_misses_an_obstacle_frees_nothing_inside_it(watcher):
    watcher.look(3, trunks=[(1.03, 0, 0.2)])
    watcher.look(1)
    assert (watcher.at(0.82), watcher.at(1.0)) == ("blocked", "unknown")


def test_free_ground_expires_out_of_view_and_obstacles_outlast_it(watcher):
    watcher.look(10, trunks=[(1.03, 0, 0.2)])
    watcher.time += 50
    watcher.look(1, Pose(0, 0, np.pi))
    assert (watcher.at(0.7), watcher.at(0.82)) == ("unknown", "blocked")


def test_arming_vouches_for_the_blind_zone_and_a_blocked_foot_revokes_it(watcher):
    watcher.memory.vouch(Pose(), watcher.camera.blind_distance)
    watcher.look(2)
    assert [watcher.at(*p) for p in ((0.38, 0), (-0.2, 0), (0, 0.4), (-0.4, 0))] == [
        "free",
        "free",
        "unknown",
        "unknown",
    ]
    watcher.look(1, trunks=[(0.5, 0, 0.15)])
    assert watcher.at(0.38) == "unknown"
    watcher.look(3, trunks=[(0.5, 0, 0.15)])
    watcher.look(60)
    assert watcher.at(0.38) == "unknown"


@pytest.mark.parametrize("away", [(4, 0), (-3, 5), (0, -4.5)])
def test_marks_keep_their_place_when_the_grid_rolls_and_none_wraps_round(watcher, away):
    watcher.look(5, trunks=[(1.03, 0, 0.2)])
    watcher.look(1, Pose(*away))
    assert watcher.at(0.82) == "blocked"
    watcher.look(1, Pose(4 * away[0], 4 * away[1]))
    assert not watcher.memory.blocked().any()
