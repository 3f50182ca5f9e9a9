import numpy as np
import pytest
import torch

from cali_nav.learning.class_shares import ShareKeeper
from cali_nav.learning.harm import HarmCheck
from cali_nav.learning.layout import Layout
from cali_nav.perception.classes import GRASS, OBSTACLE, SKY, TRAIL, WATER
from cali_nav.perception.model import Model
from cali_nav.perception.resizing import shrink
from support.data import write_set
from support.learning import TINY, pools


@pytest.fixture
def keeper():
    shares = torch.zeros(6, 12, 8)
    shares[SKY, :6], shares[GRASS, 6:], shares[OBSTACLE, 6:], shares[WATER, 6:] = 1, 0.88, 0.1, 0.02
    return ShareKeeper(Layout(shares, torch.arange(6) < 2))


def view(seed, ground_as, log_lead):
    """Sky over ground, and in one frame of ten a log across it."""
    logits = torch.randn(20, 6, 24, 32, generator=torch.Generator().manual_seed(seed)) / 2
    logits[:, SKY, :12] += 9
    logits[:, GRASS, 12:] += 4
    logits[2:, ground_as, 12:] += 3 if ground_as == GRASS else 7
    logits[:2, OBSTACLE, 12:] += 4 + log_lead
    return logits


def test_snow_taken_for_water_becomes_ground_and_the_log_stays(keeper):
    keeper.survey(view(0, WATER, log_lead=2))
    labels = keeper(view(1, WATER, log_lead=2)).argmax(1)
    assert (labels[2:, 14:] == GRASS).float().mean() > 0.9
    assert (labels[:2, 14:] == OBSTACLE).float().mean() > 0.9
    assert (labels[:, :10] == SKY).all()


def test_a_class_that_the_teacher_starts_to_lose_is_brought_back(keeper):
    keeper.survey(view(0, GRASS, log_lead=2))
    fading = [keeper(view(seed, GRASS, log_lead=-1)).argmax(1)[:2, 14:] for seed in range(80)]
    assert (fading[0] == OBSTACLE).float().mean() < 0.2
    assert (fading[-1] == OBSTACLE).float().mean() > 0.8


class Labeller:
    def __init__(self, model, change):
        self._model, self._change = model, change

    def predict(self, frames):
        logits = [self._model.predict(frame).logits for frame in frames]
        small = np.array([[shrink(plane, (24, 16)) for plane in each] for each in logits])
        return self._change(small).copy()


@pytest.mark.parametrize(
    "harm",
    [
        lambda logits: logits + 1e3 * (np.arange(6) == TRAIL)[:, None, None],
        lambda logits: logits + 1e3 * (np.arange(6) == SKY)[:, None, None],
        lambda logits: logits[:, ::-1],
        lambda logits: logits * np.nan,
    ],
    ids=["all ground", "no ground", "classes swapped", "diverged"],
)
def test_harm_is_noticed_without_the_targets_labels(colour_model, tmp_path, harm):
    target = write_set(tmp_path / "target", 5) / "images"
    check = HarmCheck(*pools(write_set(tmp_path / "source", 4), target), TINY)
    sound, harmed = (Labeller(Model(colour_model), how) for how in (lambda logits: logits, harm))
    assert not check.verdict(adapted=harmed, unadapted=sound).keeps_adapted
    assert check.verdict(adapted=sound, unadapted=harmed).keeps_adapted
