"""`cali mission`: drives scenes in a simulator, and reports on each."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from pathlib import Path

from cali_nav.bringup import Bringup, console_process, running
from cali_nav.cli import options
from cali_nav.configuration import Configuration, load_configuration
from cali_nav.errors import InputError
from cali_nav.isolation import enter_private_network
from cali_nav.perception.classes import CLASSES
from cali_nav.perception.cost_image import check_class_names
from cali_nav.perception.model import Model
from cali_nav.robot import load_robot
from cali_nav.sim.batch import run_all, summary
from cali_nav.sim.forest import generate_forest
from cali_nav.sim.kinematic import disturbances
from cali_nav.sim.mission import Mission
from cali_nav.sim.scene import SEASONS, Scene, load_scene
from cali_nav.sim.thicket import generate_thicket

GENERATORS = {"forest": generate_forest, "thicket": generate_thicket}
MAX_SEEDS = 10_000


def declare(parser: ArgumentParser) -> None:
    scenes = parser.add_mutually_exclusive_group()
    scenes.add_argument("--scene", type=Path, nargs="+", metavar="FILE")
    scenes.add_argument(
        "--seed", type=_seeds, nargs="+", default=[[0]], metavar="N", help="such as 7 or 100-109"
    )
    parser.add_argument("--kind", choices=GENERATORS, default="forest", help="what a seed makes")
    parser.add_argument(
        "--length", type=options.trail_length, metavar="M", help="of a forest's trail"
    )
    parser.add_argument("--season", choices=SEASONS, help="default: chosen by the seed")
    parser.add_argument("--relief", type=float, metavar="M", help="height of rises in the ground")
    options.add_robot(parser)
    parser.add_argument("--engine", choices=["gazebo", "kinematic"], default="gazebo")
    parser.add_argument("--planner", choices=["default", "paper"], default="default")
    options.add_model(parser, default=None)
    parser.add_argument("--swap-to", type=Path, metavar="F", help="a model to swap in live")
    options.add_params(parser)
    parser.add_argument(
        "--disturb",
        nargs="+",
        choices=["all", *disturbances.NAMES],
        default=[],
        help="kinematic only",
    )
    parser.add_argument("--watch", action="store_true", help="serve the web console meanwhile")
    parser.add_argument("--pace", type=float, default=1.0, help="Gazebo's speed; 1 is real time")
    parser.add_argument("--out", type=Path, default=Path("missions"), metavar="DIR")


def _seeds(text: str) -> range:
    first, _, last = text.partition("-")
    seeds = range(options.seed(first or text), options.seed(last or first) + 1)
    if not 0 < len(seeds) <= MAX_SEEDS:
        raise ArgumentTypeError(f"'{text}' must run upwards, over at most {MAX_SEEDS} seeds")
    return seeds


def run(arguments: Namespace) -> int:
    _refuse_other_engines_options(arguments)
    load_robot(arguments.robot)
    bringup = Bringup(robot=arguments.robot, sim=True, console=arguments.watch)
    if arguments.engine == "gazebo":
        bringup.require_its_parts()
    configuration = _configuration(arguments)
    classes = (
        Model(configuration.segmenter.model_path).info.classes
        if arguments.engine == "gazebo"
        else CLASSES
    )
    check_class_names(classes, configuration.cost_image_builder)
    missions = [
        Mission(
            name,
            scene,
            arguments.robot,
            _fitted(configuration, scene),
            arguments.engine,
            disturbances.Disturbances.named(arguments.disturb),
            arguments.pace,
            arguments.swap_to,
        )
        for name, scene in _scenes(arguments).items()
    ]
    _protect_scene_files(missions, arguments)
    if not arguments.watch:
        return _drive(missions, arguments.out)
    enter_private_network()
    with running([console_process(bringup)]):
        return _drive(missions, arguments.out)


def _drive(missions: list[Mission], out: Path) -> int:
    results = []
    for result in run_all(missions, out):
        results.append(result)
        report = out / result.scene / "report.html"
        print(
            f"{result.scene}: {result.outcome} after {result.distance:.1f} m in "
            f"{result.time:.0f} s ({result.reason}). {report}",
            flush=True,
        )
    if len(results) > 1:
        print(summary(results))
    return 0 if all(result.outcome == "reached" for result in results) else 1


def _refuse_other_engines_options(arguments: Namespace) -> None:
    if arguments.engine == "gazebo" and arguments.disturb:
        raise InputError("--disturb needs --engine kinematic. Gazebo has its own physics.")
    if arguments.engine == "kinematic" and (
        arguments.model or arguments.swap_to or arguments.relief or arguments.watch
    ):
        raise InputError("--model, --swap-to, --relief and --watch need --engine gazebo.")
    if arguments.length and (arguments.scene or arguments.kind != "forest"):
        raise InputError("--length is for forests that are made from a --seed.")
    if not 0.05 <= arguments.pace <= 10:
        raise InputError(f"--pace is {arguments.pace:g}, but must be from 0.05 to 10.")


def _protect_scene_files(missions: list[Mission], arguments: Namespace) -> None:
    given = {path.resolve() for path in arguments.scene or ()}
    for mission in missions:
        copy = arguments.out / mission.name / "scene.yaml"
        if copy.resolve() in given and load_scene(copy) != mission.scene:
            raise InputError(f"The changed scene would replace {copy}. Choose another --out.")


def _configuration(arguments: Namespace) -> Configuration:
    configuration = load_configuration()
    if arguments.planner == "paper":
        configuration = configuration.as_in_paper()
    if arguments.params:
        configuration = configuration.with_file(arguments.params)
    if not configuration.hard_sample_recorder.store:
        configuration = configuration.with_shortcuts(samples=arguments.out / "samples")
    return configuration.with_shortcuts(model=arguments.model)


def _fitted(configuration: Configuration, scene: Scene) -> Configuration:
    """The planner must aim well inside the scene's tolerance: its odometry drifts."""
    names, planner = ("goal_tolerance", "waypoint_tolerance"), configuration.local_planner
    values = {
        name: min(getattr(planner, name), max(scene.goal_tolerance / 8, 0.05)) for name in names
    }
    return configuration.with_values("local_planner", values)


def _scenes(arguments: Namespace) -> dict[str, Scene]:
    if arguments.scene:
        # A mission's own scene.yaml goes by its folder's name.
        names = [
            p.resolve().parent.name if p.name == "scene.yaml" else p.stem for p in arguments.scene
        ]
        if len(set(names)) < len(names):
            twin = Counter(names).most_common(1)[0][0]
            raise InputError(
                f"Two scenes are named '{twin}', and would share a folder. Rename one."
            )
        scenes = dict(zip(names, map(load_scene, arguments.scene), strict=True))
    else:
        generate, suffix = (
            GENERATORS[arguments.kind],
            f"_{arguments.season}" * bool(arguments.season),
        )
        length = {"length": arguments.length} if arguments.length else {}
        seeds = [seed for given in arguments.seed for seed in given]
        scenes = {f"{arguments.kind}_{seed}{suffix}": generate(seed, **length) for seed in seeds}
    changes = {
        key: value for key in ("season", "relief") if (value := getattr(arguments, key)) is not None
    }
    return {name: scene.changed(changes) for name, scene in scenes.items()}
