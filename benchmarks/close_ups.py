"""Cuts the close-ups that show nothing but one class out of labelled sets, as a new set."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from cali_nav.datasets.folder import write_classes
from cali_nav.datasets.recognise import open_labelled
from cali_nav.geometry.arrays import Pixels

HEIGHTS = (1 / 2, 1 / 3, 1 / 4)
"""Of the frame's own."""


def close_ups(image: Pixels, labels: Pixels) -> Iterator[tuple[Pixels, Pixels]]:
    """Every 4:3 window, in steps of its own size, in which all labels are 0."""
    for share in HEIGHTS:
        height = int(share * len(labels))
        width = height * 4 // 3
        for top in range(0, len(labels) - height + 1, height):
            for left in range(0, labels.shape[1] - width + 1, width):
                window = slice(top, top + height), slice(left, left + width)
                if not labels[window].any():
                    yield image[window], labels[window]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--of", default="vegetation")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    for part in ("images", "labels"):
        (arguments.out / part).mkdir(parents=True)
    write_classes(arguments.out, (arguments.of,))
    sets = map(open_labelled, arguments.data)
    frames = (data.load(sample, (arguments.of,)) for data in sets for sample in data.samples)
    for index, pair in enumerate(pair for frame in frames for pair in close_ups(*frame)):
        for part, picture in zip(("images", "labels"), pair, strict=True):
            Image.fromarray(picture).save(
                arguments.out / part / f"{index:05}.png", compress_level=1
            )


if __name__ == "__main__":
    main()
