import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import safetensors.torch
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from cali_nav.datasets.grouping import load_grouping
from cali_nav.declarations import read_named
from cali_nav.errors import InputError
from cali_nav.learning.augment import random_view
from cali_nav.learning.export import export, load_trainable
from cali_nav.learning.methods import PLANS
from cali_nav.learning.networks.network import Network
from cali_nav.learning.recipe import Architecture, Recipe
from cali_nav.learning.training import Training
from cali_nav.paths import PARAMS
from cali_nav.perception.classes import CLASSES, colours_for
from cali_nav.perception.model import Model
from cali_nav.perception.model_file import ModelInfo
from cali_nav.tuning import ONE_THREAD
from support.commands import cali
from support.data import write_set
from support.learning import TINY, pools, recipe_file


@pytest.fixture
def data(tmp_path):
    return write_set(tmp_path / "data", 4, ("sky", "trail"))


@pytest.mark.parametrize("seed", range(20))
def test_a_random_view_keeps_labels_on_their_pixels(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 6, (6, 8), np.uint8).repeat(50, 0).repeat(50, 1)
    image, moved = random_view((np.dstack([labels * 40] * 3), labels), rng, (128, 96))
    assert (np.rint(image[..., 0] / 40) == moved)[moved != 255].mean() > 0.94


def test_the_default_method_gives_a_model_that_has_learnt_with_weights_and_curves(data, tmp_path):
    model, recipe = tmp_path / "out/model.onnx", recipe_file(tmp_path, batch_size=8, warm_up=0.7)
    target = shutil.copytree(data, tmp_path / "target")
    (target / "labels/0.png").write_text("A target's labels are never read.")
    options = "--source", data, "--target", target, "--recipe", recipe, "--steps", 70
    assert cali("train", *options, "--out", model) == 0
    info = Model(model).info
    assert (info.classes, info.origin["method"]) == (("trail", "sky"), "icali-plus")
    assert info.origin["harm_check"].keys() == {"adapted", "unadapted"}
    assert cali("evaluate", data, "--model", model, "--json", tmp_path / "s.json") == 0
    assert json.loads((tmp_path / "s.json").read_text())["miou"] > 0.8
    assert load_trainable(model)[1].class_count == 2
    assert b"site-packages" not in model.read_bytes()
    assert str(tmp_path).encode() not in model.read_bytes()
    tags = EventAccumulator(str(tmp_path / "out/model.run/icali-plus")).Reload().Tags()
    assert {"loss/supervised", "loss/mixed", "loss/discrepancy"} <= set(tags["scalars"])
    assert set(tags["images"]) == {"source", "target"}


def test_a_killed_run_goes_on_to_the_very_weights_of_an_unbroken_one(data, tmp_path, capsys):
    recipe = recipe_file(tmp_path, steps=40, warm_up=0.05)
    command = "train", "--source", data, "--target", data, "--recipe", recipe
    broken, whole = tmp_path / "broken.onnx", tmp_path / "whole.onnx"
    words = [
        sys.executable,
        "-m",
        "cali_nav.cli",
        *command,
        "--checkpoint-every=0",
        "--out",
        broken,
    ]
    checkpoint = tmp_path / "broken.run/icali-plus.pt"
    # Sums depend on the number of threads, which other tests' commands have set for children.
    threads = dict.fromkeys(ONE_THREAD, str(torch.get_num_threads()))
    with subprocess.Popen(words, env=os.environ | threads) as process:
        while not (checkpoint.exists() and torch.load(checkpoint)["state"]["done"] > 6):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    assert cali(*command, "--seed", 1, "--out", broken) == 2
    assert "other data or settings" in capsys.readouterr().err
    assert cali(*command, "--out", broken) == 0
    assert "Going on with icali-plus from step" in capsys.readouterr().err
    assert cali(*command, "--out", whole) == 0
    assert Model(broken).info.origin["harm_check"] == Model(whole).info.origin["harm_check"]
    weights = [safetensors.torch.load_file(p.with_suffix(".safetensors")) for p in (broken, whole)]
    torch.testing.assert_close(*weights, rtol=0, atol=0)


UNDER_TORCHRUN = """
import sys, torch
from cali_nav.cli.main import main
from cali_nav.learning import cluster, training

def iterate(self, batch, iterate=training.Training.iterate):
    now = iterate(self, batch)
    weights = [weight.detach() for weight in self.parameters()]
    torch.save((weights, batch.source), f"{sys.argv[-1]}.{cluster.rank()}")
    return now

training.Training.iterate = iterate
sys.exit(main(sys.argv[1:]))
"""


def test_two_processes_under_torchrun_see_other_frames_and_keep_the_same_weights(data, tmp_path):
    (script := tmp_path / "train.py").write_text(UNDER_TORCHRUN)
    out, recipe = tmp_path / "model.onnx", recipe_file(tmp_path)
    launcher = "torchrun", "--nproc-per-node=2", "--rdzv-backend=c10d", "--local-addr=127.0.0.1"
    options = "--source", data, "--target", data, "--recipe", recipe, "--method=icali", "--out", out
    subprocess.run(
        [*launcher, "--rdzv-endpoint=127.0.0.1:0", script, "train", *options], check=True
    )
    (weights, frames), (others, other_frames) = (torch.load(f"{out}.{rank}") for rank in (0, 1))
    assert not torch.equal(frames, other_frames)
    torch.testing.assert_close(weights, others, rtol=0, atol=0)
    assert Model(out).info.classes == ("trail", "sky")


def test_mixed_precision_computes_in_half_and_keeps_the_weights_whole(data):
    recipe = TINY.changed({"mixed_precision": True, "steps": 3, "loss": "focal-rmi"})
    training = Training(PLANS["icali-plus"], recipe, *pools(data, data))
    *_, last = training.iterations()
    assert last.source_logits.dtype == torch.bfloat16
    assert all(w.dtype == torch.float32 and w.isfinite().all() for w in training.parameters())


@pytest.mark.parametrize("name", ["gta5-cityscapes", "output-space"])
def test_the_papers_networks_train_by_their_recipes_and_export(name, data, tmp_path):
    recipe = read_named(Recipe, "recipe", name)
    small = Architecture(**recipe.network.model_dump() | {"input_size": (96, 64)})
    sizes = {"network": small, "crop_size": (64, 64), "discriminator": (8,), "steps": 1}
    recipe = recipe.changed(
        sizes | {"pretrained": False, "mixed_precision": False, "batch_size": 2}
    )
    source, target = pools(data, data)
    training = Training(PLANS["icali" if name != "output-space" else name], recipe, source, target)
    (now,) = training.iterations()
    assert all(figure.isfinite() for figure in now.figures.values())
    info = ModelInfo(classes=source.classes, colours=colours_for(source.classes), origin={})
    frames, _ = source.whole_frames(1, (96, 64))
    export(training.network, info, frames, tmp_path / "model.onnx")
    assert Model(tmp_path / "model.onnx").predict(frames[0]).labels((96, 64)).shape == (64, 96)


@pytest.mark.parametrize("path", sorted((PARAMS / "recipes").iterdir()), ids=lambda path: path.stem)
def test_each_shipped_recipe_reads_and_names_a_grouping(path):
    assert load_grouping(read_named(Recipe, "recipe", path.stem).grouping).groups


def test_a_network_that_diverged_is_not_exported(tmp_path):
    network = Network(TINY.network, 6, pretrained=False)
    network.shift_logits(np.full(6, np.nan))
    info = ModelInfo(classes=CLASSES, colours=colours_for(CLASSES), origin={})
    with pytest.raises(InputError, match="not finite"):
        export(network, info, np.zeros((1, 64, 96, 3), np.uint8), tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "part", ["source/images/3.png", "source/labels/3.png", "target/images/3.png"]
)
def test_a_bad_file_is_named_before_training_starts(part, tmp_path, capsys):
    source, target = (write_set(tmp_path / name, 4) for name in ("source", "target"))
    (tmp_path / part).write_bytes((tmp_path / part).read_bytes()[:90])
    assert cali("train", "--source", source, "--target", target, "--out", tmp_path / "m.onnx") == 2
    assert part in capsys.readouterr().err
    assert not (tmp_path / "m.run").exists()


def test_adaptation_without_a_target_is_refused(data, tmp_path, capsys):
    assert cali("train", "--method", "cali", "--source", data, "--out", tmp_path / "m.onnx") == 2
    assert "needs --target" in capsys.readouterr().err
