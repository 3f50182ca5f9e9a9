"""A store's samples on one page."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cali_nav.datasets.pictures import read_ids, read_rgb
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.classes import CLASSES, colours_for
from cali_nav.perception.resizing import no_wider
from cali_nav.reporting.overlay import with_labels
from cali_nav.reporting.pages import THUMBNAIL_WIDTH, write_page
from cali_nav.samples.sample import IMAGE, Sample, classes_in


def thumbnails(sample: Sample) -> tuple[Pixels, Pixels]:
    """The picture, and the same under its best labels."""
    rgb = no_wider(read_rgb(sample.folder / IMAGE), THUMBNAIL_WIDTH)
    colours = colours_for(classes_in(sample.best_labels))
    return rgb, with_labels(rgb, read_ids(sample.best_labels), colours)


def write_contact_sheet(samples: Sequence[Sample], name: str, path: Path) -> None:
    def cards() -> Iterator[tuple[Sample, Pixels, Pixels]]:
        for sample in samples:
            # The recorder may have evicted it meanwhile.
            with suppress(InputError):
                yield sample, *thumbnails(sample)

    legend = zip(CLASSES, colours_for(CLASSES), strict=True)
    write_page("samples", path, name=name, cards=cards(), legend=legend)
