"""What a camera that takes the ground for flat gets wrong. docs/safety.md quotes these."""

import numpy as np
import pytest

from cali_nav.geometry.camera import Camera
from cali_nav.geometry.lens import Lens
from cali_nav.paths import DEFAULT_MODEL
from cali_nav.perception.classes import GRASS, TRAIL
from cali_nav.perception.model import Model
from cali_nav.sim.gazebo.studio import open_studio
from cali_nav.sim.kinematic import painter
from cali_nav.sim.scenery import relief
from cali_nav.sim.viewpoints import Viewpoint
from support.driving import drive, scene_with


@pytest.mark.parametrize(
    ("lift", "outcome"),
    [(0.02, "reached"), (0.05, "reached"), (0.1, "reached"), (0.15, "collided")],
)
def test_a_raised_log_seems_farther_away_than_it_is(monkeypatch, lift, outcome):
    lying = painter._log_pieces
    raised = lambda *log: [piece + np.array([0, 0, lift]) for piece in lying(*log)]  # noqa: E731
    monkeypatch.setattr(painter, "_log_pieces", raised)
    recording = drive(scene_with([(6, 0)], logs=[(3, -1.5, 3, 1.5, 0.1)]))
    assert recording.judge.ending.outcome == outcome


def test_a_dry_grassy_ditch_is_taken_for_drivable_ground(monkeypatch, rosbot):
    monkeypatch.setattr(
        relief, "ground_height", lambda _, points: -0.4 * (abs(points[..., 0] - 1.6) < 0.4)
    )
    lens = Lens.ideal(400, 300, rosbot.camera.field_of_view)
    with open_studio(scene_with(relief=0.01), lens) as studio:
        picture, _ = studio.photograph(Viewpoint(0, 0, rosbot.camera.height, 0, 0, 0))
    _, (far, near) = Camera(lens, rosbot.camera).to_pixels(np.array([2.0, 1.2]), np.zeros(2))
    labels = Model(DEFAULT_MODEL).predict(picture).labels((400, 300))
    assert np.isin(labels[int(far) : int(near)], (TRAIL, GRASS)).mean() > 0.5
