"""Every topic and service of the stack, relative to its namespace."""

from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rcl_interfaces.msg import ParameterEvent
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, LaserScan
from std_msgs.msg import Bool, Header, String
from visualization_msgs.msg import ImageMarker, MarkerArray

NEWEST = QoSProfile(depth=1)
QUEUED = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LOSSY = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
NEWEST_LOSSY = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class Topic(NamedTuple):
    name: str
    type: type
    about: str
    qos: QoSProfile = NEWEST
    heard_with: tuple[QoSProfile, ...] = ()
    """For a topic that others publish: no one profile hears every kind of publisher in full."""


IMAGE = Topic("camera/image_raw", Image, "In: the camera's frames.")
COMPRESSED_IMAGE = Topic(
    "camera/image_raw/compressed", CompressedImage, "In: the same as JPEG or PNG."
)
CAMERA_INFO = Topic(
    "camera/camera_info", CameraInfo, "In: the calibration.", heard_with=(NEWEST_LOSSY, LATCHED)
)
ODOM = Topic("odom", Odometry, "In: pose, tilt and velocity.", QUEUED, (LOSSY,))
POSE = Topic(
    "pose", PoseStamped, "In: used until odom comes, if the profile allows.", QUEUED, (LOSSY,)
)
GOAL = Topic("goal_pose", PoseStamped, "In: a goal, in the frame of odom or of the body.")
WAYPOINTS = Topic("waypoints", Path, "In: goals to pass in order. An empty list cancels.")
E_STOP = Topic(
    "e_stop", Bool, "In: true latches the emergency stop.", QUEUED, (QUEUED, LOSSY, LATCHED)
)
TELEOP = Topic(
    "cmd_vel_teleop", Twist, "In: overrides the planner, and disarms.", heard_with=(NEWEST_LOSSY,)
)
LABELS = Topic("segmentation/labels", Image, "Class ids, mono8.")
CONFIDENCE = Topic("segmentation/confidence", Image, "The likeliest class's probability, mono8.")
ENTROPY = Topic("segmentation/entropy", Image, "Normalised entropy, mono8.")
CLASSES = Topic(
    "segmentation/classes",
    DiagnosticStatus,
    "Class names by id, the model's hash and its first stamp.",
    LATCHED,
)
LAST_CHANGE = Topic(
    "segmentation/last_change",
    Header,
    "For each frame, the header of the last one in which the view changed.",
)
PREVIEW = Topic("segmentation/preview", CompressedImage, "The camera's frames, ten a second.")
OVERLAY = Topic("segmentation/overlay", Image, "The same under their labels, rgb8.")
COST_IMAGE = Topic("cost_image", Image, "32FC1: 0 is free, 1 is blocked, NaN is unknown.")
TERRAIN_IMAGE = Topic("terrain_image", Image, "The same with class costs alone, without nearness.")
PLANNED = Topic(
    "cmd_vel_planned", TwistStamped, "One command for each frame, with that frame's stamp."
)
LOCAL_PLAN = Topic("local_plan", Path, "The robot's pose, then the chosen arc.")
ROUTE = Topic("route", Path, "The way to the goal over the ground memory.")
GROUND_MAP = Topic("ground_map", OccupancyGrid, "The ground memory: 100 is blocked, -1 is unknown.")
OBSTACLE_SCAN = Topic(
    "obstacle_scan", LaserScan, "Each frame's obstacles, from the body's centre.", QUEUED
)
MARKERS = Topic(
    "navigation/markers", MarkerArray, "Open, vetoed and chosen arcs, the footprint and the goals."
)
IMAGE_MARKERS = Topic(
    "navigation/image_markers", ImageMarker, "The same arcs, in the overlay's pixels."
)
PLANNER_STATUS = Topic(
    "navigation/planner_status", DiagnosticStatus, "The planner's state and reason."
)
DISARM = Topic(
    "navigation/disarm", String, "The planner's demand to disarm, with its reason.", QUEUED
)
ARMED = Topic("navigation/armed", Bool, "Whether the robot is armed.", LATCHED)
STATUS = Topic(
    "navigation/status",
    DiagnosticStatus,
    "The state in `name`, and its reason in `message`.",
    LATCHED,
)
COMMAND = Topic("cmd_vel", Twist, "Out: the command for the base.", QUEUED)
STAMPED_COMMAND = Topic(
    "cmd_vel", TwistStamped, "The same, where the profile has `stamped_commands`.", QUEUED
)
DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray, "Each node's health.", QUEUED)
PARAMETER_EVENTS = Topic("/parameter_events", ParameterEvent, "Changed parameters.", QUEUED)
CLOCK = Topic("/clock", Clock, "Simulated time.")

ARM, CANCEL, FOLLOW_TRAIL, SAVE_SAMPLE = "arm", "cancel", "follow_trail", "save_sample"

FRAME_RATE, DELAY, STORE, HOST = "frames a second", "delay (ms)", "store", "host"
"""Keys in the planner's and the recorder's reports on /diagnostics."""
