"""Samples as a zip in CVAT's format "Segmentation mask 1.1"."""

import io
import zipfile
from collections.abc import Sequence
from typing import IO

import numpy as np
from PIL import Image

from cali_nav.datasets.labelled import resized_labels
from cali_nav.datasets.pictures import read_ids, size_of
from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.classes import colours_for
from cali_nav.samples.cvat_labelmap import LABELMAP, labelmap_text
from cali_nav.samples.sample import IMAGE, PREDICTION, Sample, classes_in


def write_archive(samples: Sequence[Sample], file: IO[bytes], prelabels: bool = True) -> None:
    """A labelled sample goes with its labels, and any other with the model's prediction."""
    masks = [sample.best_labels for sample in samples]
    files = [sample.folder / PREDICTION for sample in samples] + masks
    classes = tuple(dict.fromkeys(name for path in files for name in classes_in(path)))
    colours = dict(zip(classes, colours_for(classes), strict=True))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(LABELMAP, labelmap_text(colours))
        names = "".join(f"{sample.name}\n" for sample in samples)
        archive.writestr("ImageSets/Segmentation/default.txt", names)
        for sample, mask in zip(samples, masks, strict=True):
            archive.write(sample.folder / IMAGE, f"JPEGImages/{sample.name}.jpg")
            palette = np.zeros((256, 3), np.uint8)
            if prelabels or sample.is_labelled:
                for index, name in enumerate(classes_in(mask)):
                    palette[index] = colours[name]
            ids = resized_labels(read_ids(mask), size_of(sample.folder / IMAGE))
            archive.writestr(f"SegmentationClass/{sample.name}.png", _png(palette[ids]))


def _png(rgb: Pixels) -> bytes:
    file = io.BytesIO()
    Image.fromarray(rgb).save(file, "PNG", compress_level=2)
    return file.getvalue()
