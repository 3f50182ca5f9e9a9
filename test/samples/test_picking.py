import numpy as np
import pytest
from PIL import Image

from cali_nav.samples.store import Store
from support.colour_model import PALETTE
from support.commands import cali
from support.recordings import Bag, write_video


def frame(index):
    """Frames 3 and 7 are painted half way between two classes' colours."""
    rng = np.random.default_rng(index)
    first, second = PALETTE[rng.integers(6, size=(2, 3, 4))].astype(int)
    colours = (first + second) // 2 if index in (3, 7) else first
    return colours.astype(np.uint8).repeat(32, 0).repeat(32, 1)


@pytest.mark.parametrize("kind", ["folder", "video", "bag"])
def test_pick_stores_the_confusing_frames_once(kind, colour_model, tmp_path):
    frames, source = list(map(frame, range(10))), tmp_path / kind
    if kind == "folder":
        source.mkdir()
        for index, pixels in enumerate(frames):
            Image.fromarray(pixels).save(source / f"my frame.{index}.png")
    elif kind == "video":
        source = write_video(tmp_path / "drive.mp4", frames)
    else:
        with Bag(source, "mcap") as bag:
            for index, pixels in enumerate(frames):
                bag.image("/camera", index / 10, pixels)
    for _ in range(2):
        options = "--share", "20%", "--model", colour_model, "--out", tmp_path / "store"
        assert cali("samples", "pick", source, *options) == 0
    samples = Store(tmp_path / "store").samples()
    assert [round(s.record.stamp * (1 if kind == "folder" else 10)) for s in samples] == [3, 7]
    assert kind != "folder" or [s.name for s in samples] == ["my frame.3", "my frame.7"]
