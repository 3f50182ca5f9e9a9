import numpy as np
import pytest
from PIL import Image

from cali_nav.datasets.recognise import open_labelled
from cali_nav.errors import InputError
from cali_nav.perception.classes import CLASSES
from support.data import write_set


def first_labels(root):
    found = open_labelled(root)
    return found.load(found.samples[0], CLASSES)[1]


@pytest.mark.parametrize("mode", ["L", "P", "RGB", "I;16"])
def test_label_files_of_every_kind_give_the_same_ids_and_litter_is_skipped(tmp_path, mode):
    root = write_set(tmp_path)
    expected = first_labels(root)
    Image.fromarray(expected).convert(mode).save(root / "labels/0.png")
    (root / "images/0.png").rename(root / "images/0.PNG")
    (root / "images/._0.png").write_text("litter")
    (root / "classes.txt").write_text("\r\n".join(CLASSES) + " \r\n\r\n", "utf-8-sig")
    assert (first_labels(root) == expected).all()


def test_classes_are_matched_by_name_not_by_id(tmp_path):
    backwards = first_labels(write_set(tmp_path / "a", classes=CLASSES[::-1]))
    assert (backwards == first_labels(write_set(tmp_path / "b"))).all()


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (np.full((96, 128), 99, np.uint8), "id 99"),
        (np.zeros((10, 10), np.uint8), "10×10"),
        (np.full((96, 128, 3), (9, 0, 0), np.uint8), "holds colours"),
    ],
)
def test_a_bad_label_file_is_named(tmp_path, labels, cause):
    Image.fromarray(labels).save(write_set(tmp_path) / "labels/0.png")
    with pytest.raises(InputError, match=rf"0\.png.*{cause}"):
        first_labels(tmp_path)


def test_ycor_opens_whole_or_by_split(shared):
    assert len(open_labelled(shared / "data/ycor").samples) == 791
    split = open_labelled(shared / "data/ycor/splits/summer_train.txt")
    raw = np.asarray(Image.open(split.samples[0].labels))
    _, labels = split.load(split.samples[0], CLASSES)
    assert len(split.samples) == 379
    assert ((labels == CLASSES.index("trail")) == np.isin(raw, (1, 3))).all()
    assert ((labels == 255) == (raw == 0)).all()
