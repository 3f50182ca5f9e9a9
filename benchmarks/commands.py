"""Times the commands that work on files, from start to exit, on a small input and a large one."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import cv2

from cali_nav.bench.footage import RATE, footage_of
from cali_nav.bench.stages import floor_calls, picture_of
from cali_nav.datasets.pictures import pictures_under, read_rgb
from cali_nav.datasets.recognise import open_labelled
from cali_nav.reporting.tables import markdown_table
from cali_nav.reporting.video import Video

MANY = 1000


class Timer:
    def __init__(self, folder: Path) -> None:
        self.folder, self.footage = folder, footage_of(seed=0, seconds=10)
        self.rows = [("Command", "Input", "Seconds", "Beside")]

    def time(self, about: str, *words: object, beside: tuple[float, str] | None = None) -> None:
        command, began = [sys.executable, "-m", "cali_nav.cli", *map(str, words)], time.monotonic()
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        took, name = time.monotonic() - began, " ".join(command[3 : 4 + (words[0] == "samples")])
        ratio = f"{took / beside[0]:.2f} × {beside[1]}" if beside else ""
        self.rows.append((f"`{name}`", about, f"{took:.2f}", ratio))

    def decoding_and_floor(self, files: list[Path], frames: int) -> tuple[float, str]:
        began = time.monotonic()
        for file in files:
            read_rgb(file)
        decoding = time.monotonic() - began
        return decoding + frames * statistics.median(floor_calls(self.footage)), "decoding + floor"

    def many_of(self, pictures: list[Path], count: int, name: str) -> Path:
        (folder := self.folder / name).mkdir()
        for index, picture in enumerate(islice(cycle(pictures), count)):
            (folder / f"{index}{picture.suffix}").symlink_to(picture)
        return folder

    def film(self, size: tuple[int, int]) -> Path:
        with Video(path := self.folder / f"{size[1]}.mp4", RATE) as video:
            for index, jpeg in enumerate(self.footage.jpegs):
                video.add(cv2.resize(picture_of(jpeg), size), index / RATE)
        return path


def time_labelling(timer: Timer, data: Path) -> None:
    ycor = [sample.image for sample in open_labelled(data / "ycor").samples]
    rellis = [sample.image for sample in open_labelled(data / "rellis3d").samples]
    timer.time("One picture", "segment", ycor[0], "--out", "one")
    for about, pictures, count in (("512×272", ycor, MANY), ("1920×1200", rellis, MANY // 5)):
        folder = timer.many_of(pictures, count, about)
        bare = timer.decoding_and_floor(pictures_under(folder), count)
        timer.time(f"{count} of {about}", "segment", folder, "--out", f"{about}.out", beside=bare)
    timer.time("RUGD's 2", "evaluate", data / "rugd")
    for name in ("ycor", "camvid"):
        samples = open_labelled(data / name).samples
        bare = timer.decoding_and_floor([sample.image for sample in samples], len(samples))
        timer.time(f"{name}'s {len(samples)}", "evaluate", data / name, beside=bare)


def time_recordings(timer: Timer, data: Path) -> None:
    length = len(timer.footage.jpegs) / RATE, "its length"
    timer.time("A small ROS 1 bag", "replay", data / "bags/spot_compressed.bag", "--out", "bag")
    for size in ((640, 480), (1920, 1080)):
        about = f"{length[0]:.0f} s of {size[0]}×{size[1]} video"
        timer.time(about, "replay", timer.film(size), "--out", "video", beside=length)


def time_samples(timer: Timer, data: Path) -> None:
    for name in ("rellis3d", "ycor"):
        about = f"{len(open_labelled(data / name).samples)} frames, half of them kept"
        timer.time(about, "samples", "pick", data / name, "--share", 0.5, "--out", name)
        timer.time("Those", "samples", "list", name)
        timer.time("Those", "samples", "export", name, "--out", f"{name}.zip")
        timer.time("Those", "samples", "import", name, f"{name}.zip", "--uncorrected")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds ycor/, camvid/, rugd/, rellis3d/ and bags/")
    data = parser.parse_args().data.resolve()
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(Path(folder))
        timer.time("", "--help")
        time_labelling(timer, data)
        time_recordings(timer, data)
        time_samples(timer, data)
        for metres in (14, 150):
            timer.time(
                f"Kinematic, {metres} m", "mission", "--engine", "kinematic", "--length", metres
            )
        for views in (5, 100):
            timer.time(f"{views} views", "render", "--forests", 1, "--views", views, "--out", views)
    print(markdown_table(timer.rows))


if __name__ == "__main__":
    main()
