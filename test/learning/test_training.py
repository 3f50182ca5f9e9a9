import json
import math

import numpy as np
import pytest
import safetensors.torch
import torch

from cali_nav.cli.main import main
from cali_nav.learning.augment import random_view
from cali_nav.learning.network import Network
from cali_nav.learning.training import supervised_loss
from cali_nav.perception.segmenter import Model
from support.data import write_set


def test_the_loss_matches_a_value_by_hand_and_is_finite_with_nothing_labelled():
    logits = torch.tensor([math.log(3), 0.0]).view(1, 2, 1, 1)
    weights = torch.tensor([1.0, 2.0])
    loss = supervised_loss(logits, torch.tensor([[[0, 1, 255]]]), weights)
    assert loss.item() == pytest.approx((-math.log(0.75) - 2 * math.log(0.25)) / 2)
    assert supervised_loss(logits, torch.full((1, 2, 2), 255), weights).item() == 0


@pytest.mark.parametrize("seed", range(10))
def test_a_random_view_keeps_labels_on_their_pixels(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 6, (6, 8), np.uint8).repeat(50, 0).repeat(50, 1)
    image, moved = random_view((np.dstack([labels * 40] * 3), labels), rng, (128, 96))
    assert (np.rint(image[..., 0] / 40) == moved)[moved != 255].mean() > 0.94


def test_training_gives_a_model_that_has_learnt_and_weights_beside_it(tmp_path):
    data, model = write_set(tmp_path / "data", 4, ("sky", "trail")), tmp_path / "out/model.onnx"
    assert (
        main(
            ["train", "--source", str(data), "--out", str(model), "--steps", "40", "--from-scratch"]
        )
        == 0
    )
    assert Model(model).info.classes == ("trail", "sky")
    assert (
        main(["evaluate", str(data), "--model", str(model), "--json", str(tmp_path / "s.json")])
        == 0
    )
    assert json.loads((tmp_path / "s.json").read_text())["miou"] > 0.85
    Network(2, pretrained=False).load_state_dict(
        safetensors.torch.load_file(model.with_suffix(".safetensors"))
    )
    assert b"site-packages" not in model.read_bytes()
