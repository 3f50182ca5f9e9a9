"""The paper's pipeline: DeepLab-v2 on ResNet-101 in eager torch, its SEDF, and its planner.

It runs in one process, so it pays nothing for ROS. Its weights are random, which takes as long.
"""

from cali_nav.bench.footage import RATE, ROBOT, Footage
from cali_nav.bench.spread import Spread, Stopwatch
from cali_nav.bench.stages import picture_of, set_going
from cali_nav.configuration import load_configuration
from cali_nav.learning.cluster import use_threads
from cali_nav.learning.networks.network import Network
from cali_nav.learning.recipe import Architecture
from cali_nav.perception.classes import CLASSES
from cali_nav.perception.cost_image import build_costs
from cali_nav.perception.prediction import Prediction
from cali_nav.perception.resizing import shrink
from cali_nav.planning.navigator import Frame, Navigator
from cali_nav.progress import track
from cali_nav.robot import load_robot

NETWORK = Architecture(head="deeplab-v2", backbone="resnet101", input_size=(400, 300))
WARM_UP, FRAMES = 2, 15


def time_baseline(footage: Footage, threads: int) -> Spread:
    use_threads(threads)
    network, size = Network(NETWORK, len(CLASSES), pretrained=False), NETWORK.input_size
    paper = load_configuration().as_in_paper()
    navigator, watch = Navigator(load_robot(ROBOT), paper.local_planner), Stopwatch()
    set_going(navigator, footage)
    for index in track(range(WARM_UP + FRAMES), "The paper's pipeline"):
        stamp, rgb = index / RATE, picture_of(footage.jpegs[index])
        navigator.add_odometry(footage.odometry(index, stamp), stamp)
        with watch.timing("frame" if index >= WARM_UP else "warming"):
            labels = Prediction(network.predict(shrink(rgb, size)[None])[0]).labels(size)
            costs = build_costs(labels, None, CLASSES, paper.cost_image_builder)
            navigator.plan(Frame(stamp, costs), stamp)
    return watch.spread("frame")
