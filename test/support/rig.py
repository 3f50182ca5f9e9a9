"""A stand-in robot on real DDS, for a stack that runs in its own processes."""

import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import SetParameters
from rclpy.node import Node
from rclpy.parameter import Parameter
from std_msgs.msg import Header
from std_srvs.srv import SetBool

from cali_nav.bringup import Bringup, running, stack_processes
from cali_nav.geometry.pose import STOP, Pose
from cali_nav.isolation import enter_private_network
from cali_nav.nodes import messages, topics
from cali_nav.nodes.spinning import ros_executor
from cali_nav.planning.odometry_messages import from_twist
from cali_nav.robot import load_robot
from cali_nav.sim.kinematic.base import Base
from cali_nav.sim.kinematic.disturbances import Disturbances
from cali_nav.sim.kinematic.label_camera import LabelCamera
from support.colour_model import PALETTE
from support.driving import scene_with

HEARD = (
    topics.COMMAND,
    topics.STATUS,
    topics.PLANNER_STATUS,
    topics.COST_IMAGE,
    topics.PLANNED,
    topics.DIAGNOSTICS,
    topics.GROUND_MAP,
)


class Operator:
    """Listens to the stack, and tells it what to do."""

    def __init__(self, executor, processes, namespace):
        self.executor, self.processes = executor, processes
        self.node, self._publishers = Node("rig", namespace=namespace), {}
        executor.add_node(self.node)
        self.heard = defaultdict(list)
        for topic in HEARD:
            keep = self._on_command if topic == topics.COMMAND else self.heard[topic.name].append
            self.node.create_subscription(topic.type, topic.name, keep, topic.qos)

    @property
    def command(self):
        return self.heard["cmd_vel"][-1] if self.heard["cmd_vel"] else None

    @property
    def status(self):
        heard = self.heard[topics.STATUS.name]
        return f"{heard[-1].name}: {heard[-1].message}" if heard else ""

    def publish(self, topic, message):
        if topic.name not in self._publishers:
            self.replace_publisher(topic)
        self._publishers[topic.name].publish(message)

    def replace_publisher(self, topic):
        if old := self._publishers.pop(topic.name, None):
            self.node.destroy_publisher(old)
        self._publishers[topic.name] = self.node.create_publisher(topic.type, topic.name, topic.qos)

    def tell(self, topic, message):
        """Publishes once somebody listens."""
        publisher = self.node.create_publisher(topic.type, topic.name, topic.qos)
        self.wait_for(publisher.get_subscription_count)
        self.spin(0.2)
        publisher.publish(message)

    def spin(self, seconds):
        end = time.monotonic() + seconds
        self.wait_for(lambda: time.monotonic() > end, seconds + 5)

    def wait_for(self, condition, patience=30):
        deadline = time.monotonic() + patience
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting; the status is '{self.status}'"
            self.executor.spin_once(timeout_sec=0.02)

    def wait_for_status(self, *words):
        self.wait_for(lambda: all(word in self.status for word in words))

    def call(self, kind, name, **fields):
        client = self.node.create_client(kind, name)
        self.wait_for(client.service_is_ready)
        future = client.call_async(kind.Request(**fields))
        self.wait_for(future.done)
        return future.result()

    def arm(self, armed=True):
        return self.call(SetBool, topics.ARM, data=armed)

    def set(self, node, name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(SetParameters, f"{node}/set_parameters", parameters=parameters).results[0]

    def state_of(self, node):
        return self.call(GetState, f"{node}/get_state").current_state.label

    def transition(self, node, **which):
        transition = type(ChangeState.Request().transition)(**which)
        return self.call(ChangeState, f"{node}/change_state", transition=transition).success

    def send_goal(self, x=60.0, y=0.0, frame="odom"):
        goal = messages.to_path([Pose(x, y)], Header(frame_id=frame)).poses[0]
        self.tell(topics.GOAL, goal)

    def wait_until_ready(self):
        self.wait_for(lambda: len(self.heard[topics.PLANNED.name]) > 3 and self.status)

    def get_going(self):
        self.wait_until_ready()
        self.send_goal()
        assert self.arm().success
        self.wait_until_driving()

    def wait_until_driving(self):
        self.wait_for(lambda: self.command and self.command.speed > 0.25)

    def wait_until_stopped(self):
        self.wait_for(lambda: self.command == STOP)

    def _on_command(self, twist):
        self.heard["cmd_vel"].append(from_twist(twist))


class Rig(Operator):
    """The operator and the robot in one."""

    def __init__(self, executor, processes, scene, namespace):
        super().__init__(executor, processes, namespace)
        robot, self._rng = load_robot("generic"), np.random.default_rng(0)
        self.base = Base(Pose(), robot.limits, Disturbances(), self._rng)
        self._camera = LabelCamera(scene, robot.camera, Disturbances(), self._rng)
        self._began = time.time()
        self.clock_offset = self.camera_delay = 0.0
        self.sends_odometry = self.sends_frames = True
        self.alter_odometry = self.alter_frame = lambda message: message
        # Once, latched and with stamp 0, as some drivers do.
        info = messages.to_camera_info(self._camera.lens.resized(640, 480), Header())
        self.publish(topics.CAMERA_INFO._replace(qos=topics.LATCHED), info)
        self.node.create_timer(0.025, self._send_odometry)
        self.node.create_timer(0.08, self._send_frame)

    def _on_command(self, twist):
        super()._on_command(twist)
        self.base.receive(self.command, time.time() - self._began)

    def _send_odometry(self):
        now = time.time()
        self.base.advance(now - self._began)
        sample = replace(self.base.odometry, stamp=now + self.clock_offset, frame="/odom")
        if self.sends_odometry:
            self.publish(topics.ODOM, messages.to_odometry(self.alter_odometry(sample)))

    def _send_frame(self):
        if self.sends_frames:
            stamp = time.time() + self.clock_offset - self.camera_delay
            labels = self._camera.capture(self.base, np.zeros((0, 2)))
            # Stripes that change, as a moving camera's picture does.
            shading = self._rng.integers(0, 20, (24, 1, 1), np.uint8).repeat(10, axis=0)
            frame = messages.to_image(
                PALETTE[labels] - shading, Header(stamp=messages.to_stamp(stamp))
            )
            self.publish(topics.IMAGE, self.alter_frame(frame))


@contextmanager
def stack_on_rig(model, scene=None, **arguments):
    enter_private_network()
    bringup = Bringup(**{"robot": "generic"} | arguments, model=model)
    with running(stack_processes(bringup)) as processes, ros_executor([]) as executor:
        yield Rig(executor, processes, scene or scene_with(), bringup.namespace)
