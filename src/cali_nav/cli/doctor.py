"""`cali doctor`: checks a running robot and stack, and says how to mend what is wrong."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from PIL import Image

from cali_nav.cli import options
from cali_nav.doctor.checks import CHECKS
from cali_nav.doctor.observations import Observations
from cali_nav.errors import InputError
from cali_nav.perception.calibration import lens_of_message, save_calibration
from cali_nav.perception.decoding import decode
from cali_nav.robot import load_robot


def declare(parser: ArgumentParser) -> None:
    options.add_robot(parser)
    options.add_namespace(parser)
    parser.add_argument(
        "--seconds", type=options.whole_number(2, 600), default=3, help="how long to listen"
    )
    parser.add_argument("--only", nargs="+", choices=CHECKS, metavar="CHECK", help="%(choices)s")
    parser.add_argument(
        "--save", type=Path, metavar="DIR", help="write a frame and its calibration for `calibrate`"
    )


def run(arguments: Namespace) -> int:
    robot = load_robot(arguments.robot)

    from cali_nav.doctor.listener import Listener
    from cali_nav.nodes.spinning import ros_executor

    with ros_executor([]) as executor:
        seen = Listener(executor, robot, arguments.namespace).listen(arguments.seconds)
    failed = False
    for name in arguments.only or CHECKS:
        findings = list(CHECKS[name](seen, robot))
        if arguments.only and not findings:
            print(f"failed   {name}: there is nothing to check")
            failed = True
        for finding in findings:
            print(f"{finding.verdict:9}{name}: {finding.text}")
            if finding.remedy:
                print(f"{'':9}→ {finding.remedy}")
            failed |= finding.verdict == "failed"
    if arguments.save:
        _save(seen, arguments.save)
    return int(failed)


def _save(seen: Observations, folder: Path) -> None:
    frame, calibration = folder / "frame.png", folder / "calibration.yaml"
    if not seen.camera.latest:
        raise InputError(f"No frame arrived on {seen.camera.name}, so none was saved.")
    if frame.exists() or calibration.exists():
        raise InputError(f"{folder} already has a frame or a calibration. Choose another --save.")
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(decode(seen.camera.latest)).save(frame)
    print(f"Saved {frame}")
    if seen.camera_info.latest:
        save_calibration(lens_of_message(seen.camera_info.latest), calibration)
        print(f"Saved {calibration}")
