import numpy as np
import pytest
from PIL import Image

from cali_nav.datasets.grouping import load_grouping
from cali_nav.datasets.recognise import open_frames, open_labelled
from cali_nav.errors import InputError


def save(path, pixels, palette=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = Image.fromarray(np.array(pixels, np.uint8))
    if palette:
        picture.putpalette(palette)
    picture.save(path)


def photograph(path, width):
    save(path, np.zeros((1, width, 3)))


def names_in(path, grouping="trail"):
    data = open_labelled(path, load_grouping(grouping))
    labels = data.load(data.samples[0], data.classes)[1].ravel()
    return [None if label == 255 else data.classes[label] for label in labels]


def test_rellis_ids_go_by_an_explicit_table_and_a_stray_one_is_reported(tmp_path):
    sequence = tmp_path / "Rellis-3D/00000"
    for name in ("frame0", "frame1"):
        photograph(sequence / f"pylon_camera_node/{name}.jpg", 5)
    save(labels := sequence / "pylon_camera_node_label_id/frame1.png", [[0, 1, 3, 29, 34]])
    assert names_in(tmp_path, "none") == [None, "dirt", "grass", "grass", "rubble"]
    assert names_in(sequence) == [None, "trail", "grass", "grass", "obstacle"]
    assert len(list(open_frames(tmp_path))) == 2
    save(labels, [[0, 1, 3, 29, 99]])
    with pytest.raises(InputError, match=r"frame1\.png holds the id 99"):
        names_in(tmp_path)


def test_rugd_colours_are_matched_exactly_as_rgb(tmp_path):
    photograph(tmp_path / "RUGD_frames-with-annotations/park/park_1.png", 2)
    save(labels := tmp_path / "RUGD_annotations/park/park_1.png", [[(0, 0, 255), (255, 0, 0)]])
    assert names_in(tmp_path, "offroad") == ["sky", "building"]
    save(labels, [[(0, 0, 255), (254, 0, 0)]])
    with pytest.raises(InputError, match=r"colour \(254, 0, 0\)"):
        names_in(tmp_path)


def test_cityscapes_opens_by_split_with_the_papers_groups(tmp_path):
    for split in ("train", "val"):
        photograph(tmp_path / f"leftImg8bit/{split}/ulm/ulm_0_19_leftImg8bit.png", 4)
        save(tmp_path / f"gtFine/{split}/ulm/ulm_0_19_gtFine_labelIds.png", [[1, 7, 13, 25]])
    assert names_in(tmp_path, "urban") == [None, "road", "building", "person"]
    assert len(open_labelled(tmp_path / "leftImg8bit/val").samples) == 1


def test_gta5_is_told_from_a_folder_that_lacks_its_class_list(tmp_path):
    photograph(tmp_path / "images/00001.png", 4)
    save(tmp_path / "labels/00001.png", [[7, 26]], [0] * 21 + [128, 64, 128] + [0] * 90)
    assert names_in(tmp_path, "urban") == ["road", "road", "car", "car"]
    save(tmp_path / "labels/00001.png", [[7, 26, 7, 7]])
    with pytest.raises(InputError, match=r"no classes\.txt"):
        names_in(tmp_path)


def test_a_users_own_grouping_is_read_and_checked(tmp_path):
    photograph(tmp_path / "set/train/0001TP_1.png", 3)
    save(tmp_path / "set/trainannot/0001TP_1.png", [[3, 4, 0]])
    (mine := tmp_path / "mine.yaml").write_text("groups: {flat: [road, sidewalk]}")
    assert names_in(tmp_path / "set", str(mine)) == ["flat", "flat", None]
    mine.write_text("groups: {flat: [road], hard: [road]}")
    with pytest.raises(InputError, match="'road' is in two groups"):
        names_in(tmp_path / "set", str(mine))


@pytest.mark.parametrize(
    ("part", "count"),
    [("rugd", 2), ("rellis3d", 4), ("camvid", 701), ("camvid/val", 101), ("camvid/test.txt", 233)],
)
def test_the_real_sets_open_with_sky_above_ground(shared, part, count):
    data = open_labelled(shared / "data" / part)
    _, labels = data.load(data.samples[0], ("sky", "trail", "grass"))
    rows = np.indices(labels.shape)[0]
    assert len(data.samples) == count
    assert rows[labels == 0].mean() < len(labels) / 2 < rows[np.isin(labels, (1, 2))].mean()


@pytest.mark.parametrize(
    "line", ["b", "train/b", "train/b/rgb.jpg train/b/labels.png", r"train\b\rgb.jpg"]
)
def test_a_list_gives_only_the_frames_that_it_names(tmp_path, line):
    for frame in ("train/a", "train/b", "valid/c"):
        photograph(tmp_path / frame / "rgb.jpg", 2)
    (tmp_path / "mine.txt").write_text(line)
    assert [s.image.parent.name for s in open_labelled(tmp_path / "mine.txt").samples] == ["b"]
    assert open_labelled(tmp_path).name == "YCOR (all of train, valid)"


def test_a_loose_picture_hides_no_subfolder_of_a_target(tmp_path):
    for name in ("map.png", "day1/a.jpg", "day2/b.jpg", "labels/a.png"):
        photograph(tmp_path / name, 2)
    assert [frame.name for frame in open_frames(tmp_path)] == ["map", "a", "b"]
