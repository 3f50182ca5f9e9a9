"""Each stage's own time, in one process and without ROS."""

from dataclasses import dataclass
from types import SimpleNamespace

import onnxruntime

from cali_nav.bench.footage import RATE, ROBOT, SIZE, Footage, lens_at
from cali_nav.bench.spread import Spread, Stopwatch
from cali_nav.configuration import Configuration
from cali_nav.datasets.pictures import InMemory, read_rgb
from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.decoding import decode
from cali_nav.perception.model_file import INPUT
from cali_nav.perception.resizing import shrink
from cali_nav.perception.settings import SegmenterSettings
from cali_nav.pipeline import Pipeline
from cali_nav.planning.missions import Waypoints
from cali_nav.planning.navigator import Frame, Navigator
from cali_nav.robot import load_robot

FLOOR_CALLS = 300


@dataclass(frozen=True)
class Stages:
    primitives: int
    jpeg: Spread
    segmenting: Spread
    cost_image: Spread
    planning: Spread
    cost_and_planning: Spread
    thinking_ahead: Spread
    """The route's search, which is done once the command has gone."""


def picture_of(jpeg: bytes) -> Pixels:
    return read_rgb(InMemory(jpeg, "The footage"))


def set_going(navigator: Navigator, footage: Footage) -> None:
    navigator.calibrate(lens_at(SIZE))
    navigator.start(Waypoints(footage.goals, "odom"))
    navigator.set_armed(True)


def floor_calls(footage: Footage) -> list[float]:
    """Seconds for each, at their best: back to back, with threads that never sleep.

    It is always the shipped model on the CPU, or a slower one would flatter the ratios.
    """
    settings = SegmenterSettings()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = settings.threads
    session = onnxruntime.InferenceSession(settings.model_path, options, ["CPUExecutionProvider"])
    _, height, width, _ = session.get_inputs()[0].shape
    image, watch = shrink(picture_of(footage.jpegs[0]), (width, height))[None], Stopwatch()
    for _ in range(FLOOR_CALLS):
        with watch.timing("model"):
            session.run(None, {INPUT: image})
    return watch.laps["model"]


def time_stages(footage: Footage, configuration: Configuration) -> Stages:
    pipeline, watch = Pipeline(load_robot(ROBOT), configuration), Stopwatch()
    navigator = pipeline.navigator
    set_going(navigator, footage)
    for index, jpeg in enumerate(footage.jpegs):
        stamp = index / RATE
        navigator.add_odometry(footage.odometry(index, stamp), stamp)
        with watch.timing("jpeg"):
            rgb = decode(SimpleNamespace(format="jpeg", data=jpeg), pipeline.model.input_size)
        with watch.timing("segmenting"):
            labelling = pipeline.label(rgb)
        with watch.timing("cost"):
            costs = pipeline.cost(labelling)
        with watch.timing("planning"):
            navigator.plan(Frame(stamp, costs, labelling.picture_changed), stamp)
        with watch.timing("ahead"):
            navigator.think_ahead()
    return Stages(
        primitives=configuration.local_planner.primitives,
        jpeg=watch.spread("jpeg"),
        segmenting=watch.spread("segmenting"),
        cost_image=watch.spread("cost"),
        planning=watch.spread("planning"),
        cost_and_planning=watch.spread("cost", "planning"),
        thinking_ahead=watch.spread("ahead"),
    )
