"""Runs a mission on the robot's own cost image, planner and guard."""

import time as clock

import numpy as np

from cali_nav.geometry.arrays import Pixels
from cali_nav.geometry.camera import Camera
from cali_nav.perception.classes import CLASSES
from cali_nav.perception.cost_image import build_costs
from cali_nav.planning.guard import Guard, Moment
from cali_nav.planning.missions import Waypoints
from cali_nav.planning.navigator import Frame, Navigator
from cali_nav.planning.status import State, Status
from cali_nav.sim.kinematic.base import Base
from cali_nav.sim.kinematic.label_camera import LabelCamera
from cali_nav.sim.mission import Mission, Recording

TICK = 0.05
TICKS_PER_FRAME = 2
"""Also the latency: a frame is acted on as the next one is taken."""


class KinematicEngine:
    def __init__(self, mission: Mission, recording: Recording) -> None:
        scene, robot = mission.scene, mission.robot
        self._configuration = mission.configuration
        rng = np.random.default_rng(scene.seed)
        self.recording = recording
        self.base = Base(scene.start_pose, robot.limits, mission.disturbances, rng)
        self.camera = LabelCamera(scene, robot.camera, mission.disturbances, rng)
        self.navigator = Navigator(robot, self._configuration.local_planner)
        self.guard = Guard(robot.limits, self._configuration.command_guard)
        self.navigator.calibrate(self.camera.lens)
        self.navigator.start(Waypoints(scene.goals_from_start(), "odom"))
        self.navigator.set_armed(True)
        self.guard.arm(Moment(0, 0))
        self._believed_camera = Camera(self.camera.lens, robot.camera)
        self._ticks = 0
        self._in_flight: Pixels | None = None
        self._status = Status(State.STOPPED, "no frame has arrived yet")

    def run(self) -> None:
        while not self.recording.judge.ending:
            self.step()

    def step(self) -> None:
        now, judge = self._ticks * TICK, self.recording.judge
        self.base.advance(now)
        judge.observe(now, self.base.pose)
        self.navigator.add_odometry(self.base.odometry, now)
        if self._ticks % TICKS_PER_FRAME == 0:
            if self._in_flight is not None:
                self._act_on(self._in_flight, now)
            self._in_flight = self.camera.capture(self.base, judge.crowd.positions)
        verdict = self.guard.decide(Moment(now, now))
        if verdict.command:
            self.base.receive(verdict.command, now)
        self.recording.note_status(verdict.status or self._status)
        self._ticks += 1

    def _act_on(self, labels: Pixels, now: float) -> None:
        began = clock.perf_counter()
        settings, hidden = self._configuration.cost_image_builder, self._believed_camera.hidden
        costs = build_costs(labels, None, CLASSES, settings, hidden)
        plan = self.navigator.plan(Frame(now - TICKS_PER_FRAME * TICK, costs), now)
        self.recording.note_latency(clock.perf_counter() - began)
        self.navigator.think_ahead()
        self.guard.propose(plan.command, Moment(now, now))
        self._status = plan.status
        self.recording.film(None, labels, self._believed_camera, plan.arc)
