import numpy as np
import pytest

from cali_nav.datasets.recognise import open_frames
from cali_nav.errors import InputError
from cali_nav.learning import pools
from support.recordings import BAG_KINDS, Bag, write_video

FRAMES = [np.full((48, 64, 3), (200, 10 * index, 20), np.uint8) for index in range(20)]


def camera_bag(path, kind, **options):
    with Bag(path, kind, **options) as bag:
        for index, frame in enumerate(FRAMES):
            bag.image("/cam/depth", 5 + index / 10, np.zeros((48, 64), np.uint16), "16UC1")
            bag.image("/cam/colour", 5 + index / 10, frame[..., ::-1], "bgr8")
    return bag.path


@pytest.mark.parametrize("kind", [*BAG_KINDS, "video"])
def test_a_recording_gives_its_colour_frames_in_order(kind, tmp_path):
    path = (
        write_video(tmp_path / "v.mp4", FRAMES)
        if kind == "video"
        else camera_bag(tmp_path / "b", kind)
    )
    frames = [(frame.stamp, frame.read()) for frame in open_frames(path)]
    assert np.diff([stamp for stamp, _ in frames]) == pytest.approx([0.1] * 19)
    assert np.abs(np.array([rgb for _, rgb in frames], int) - FRAMES).max() < 8


@pytest.mark.parametrize("kind", ["sqlite3", "mcap"])
def test_a_bag_without_its_metadata_is_read(kind, tmp_path):
    (camera_bag(tmp_path / "bag", kind) / "metadata.yaml").unlink()
    assert len([frame.read() for frame in open_frames(tmp_path / "bag")]) == 20


@pytest.mark.parametrize("kind", ["sqlite3", "mcap"])
def test_a_bag_whose_files_are_compressed_is_read(kind, tmp_path):
    assert list(camera_bag(tmp_path / "bag", kind, compressed=True).glob("*.zstd"))
    assert len([frame.read() for frame in open_frames(tmp_path / "bag")]) == 20


@pytest.mark.parametrize("kind", BAG_KINDS)
def test_a_bag_that_was_cut_short_is_told_how_to_reindex(kind, tmp_path):
    path = camera_bag(tmp_path / "bag", kind)
    file = path if path.is_file() else next(path.glob("bag*"))
    file.write_bytes(file.read_bytes()[:100_000])
    with pytest.raises(InputError, match="reindex"):
        list(open_frames(path))


def test_of_two_cameras_the_user_must_choose_one(tmp_path):
    with Bag(tmp_path / "bag", "ros1") as bag:
        bag.image("/front", 1, FRAMES[0])
        bag.image("/rear", 1, FRAMES[9])
    with pytest.raises(InputError, match="--topic from: /front, /rear"):
        list(open_frames(bag.path))
    assert [frame.read()[0, 0, 1] for frame in open_frames(bag.path, "rear")] == [90]


def test_a_file_that_is_no_recording_is_named(tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(InputError, match=r"notes\.mp4 cannot be read as a video"):
        list(open_frames(tmp_path / "notes.mp4"))


def test_a_long_recording_is_thinned_evenly_for_training(tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "RECORDING_FRAMES", 3)
    pool = pools.unlabelled_pool([("bag", open_frames(camera_bag(tmp_path / "b", "ros1")))], 64)
    kept = {int(image[0, 0, 1]) for image, _ in pool.draw(np.random.default_rng(0), 100)}
    assert kept == {0, 40, 80, 120, 160}


def test_the_real_bags_give_the_same_picture_raw_and_compressed(shared):
    (raw,), (compressed,) = (
        [frame.read() for frame in open_frames(shared / f"data/bags/spot_{kind}.bag")]
        for kind in ("raw", "compressed")
    )
    assert raw.shape == (480, 640, 3)
    blocks = (raw.astype(int) - compressed).reshape(60, 8, 80, 8, 3).mean(axis=(1, 3))
    assert np.abs(blocks).mean() < 2
