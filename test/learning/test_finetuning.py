import shutil

import numpy as np
import pytest
from PIL import Image

from cali_nav.datasets.recognise import open_labelled
from cali_nav.learning.export import load_trainable
from cali_nav.learning.finetuning import with_classes
from cali_nav.learning.networks.network import Network
from cali_nav.learning.recipe import Architecture
from cali_nav.paths import DEFAULT_MODEL
from cali_nav.perception.classes import CLASSES, TRAIL, VEGETATION
from cali_nav.perception.model import Model
from cali_nav.samples.sample import encode_ids, files_of
from cali_nav.samples.store import Store
from support.commands import cali
from support.learning import recipe_file
from support.samples import record


@pytest.fixture
def real(shared, tmp_path):
    """Two dozen frames of YCOR, with their labels."""
    data = open_labelled(shared / "data/ycor/splits/summer_train.txt")
    pairs = [data.load(sample, CLASSES) for sample in data.samples[::16]]
    for part in ("images", "labels"):
        (tmp_path / "replay" / part).mkdir(parents=True)
    (tmp_path / "replay/classes.txt").write_text("\n".join(CLASSES))
    for index, pair in enumerate(pairs[::2]):
        for part, pixels in zip(("images", "labels"), pair, strict=True):
            Image.fromarray(pixels).save(tmp_path / f"replay/{part}/{index}.png")
    return pairs[1::2]


def finetune(tmp_path, pairs, classes):
    store = Store.open_or_create(tmp_path / "store")
    for index, (rgb, labels) in enumerate(pairs):
        name = store.add(str(index), files_of(record(stamp=index), rgb, labels, CLASSES))
        store.label({name: encode_ids(labels, classes)})
    changes = {"pretrained": True, "loss": "focal-rmi", "crop_size": (192, 128), "batch_size": 4}
    recipe = recipe_file(tmp_path, **changes, steps=80, backbone_rate=5e-5)
    options = "--replay", tmp_path / "replay", "--recipe", recipe, "--out", tmp_path / "new.onnx"
    return cali("finetune", store.root, *options)


def test_the_shipped_model_learns_a_new_class_from_partly_painted_frames(real, tmp_path):
    pairs = []
    for index, (rgb, labels) in enumerate(real):
        rgb, labels, cone = rgb.copy(), labels.copy(), np.s_[120:230, 30 * index : 30 * index + 130]
        rgb[cone], labels[cone], labels[:20] = (255, 0, 200), 6, 255
        pairs.append((rgb, labels))
    assert finetune(tmp_path, pairs, (*CLASSES, "cone")) == 0
    model = Model(tmp_path / "new.onnx")
    assert model.info.classes == (*CLASSES, "cone")
    rgb, labels = pairs[2]
    assert (model.predict(rgb).labels((512, 272))[labels == 6] == 6).mean() > 0.7
    assert load_trainable(tmp_path / "new.onnx")[1].class_count == 7
    report = (tmp_path / "new.report.html").read_text()
    assert "accepted" in report
    assert report.count("<img") == 4 * (4 + 2)


def bushes_as_trail(ids):
    return np.where(ids == VEGETATION, TRAIL, ids)


def test_labels_that_teach_it_to_drive_into_bushes_are_refused(real, tmp_path, capsys):
    (tmp_path / "new.onnx").write_text("an earlier model")
    # True labels in the replay would undo the mistake, so only its two held-out frames keep theirs.
    for path in sorted((tmp_path / "replay/labels").iterdir())[:-2]:
        Image.fromarray(bushes_as_trail(np.asarray(Image.open(path)))).save(path)
    assert finetune(tmp_path, [(rgb, bushes_as_trail(ids)) for rgb, ids in real], CLASSES) == 1
    assert "On replay, it calls" in capsys.readouterr().err
    assert (tmp_path / "new.onnx").read_text() == "an earlier model"
    assert "refused" in (tmp_path / "new.report.html").read_text()


@pytest.mark.parametrize("head", ["fast", "deeplab-v2", "deeplab-v3+"])
def test_room_for_a_new_class_changes_no_old_score(head):
    old = Network(Architecture(head=head, backbone="resnet10t"), 3, pretrained=False)
    frames = np.random.default_rng(0).integers(256, size=(1, 64, 64, 3), dtype=np.uint8)
    before, after = old.predict(frames), with_classes(old, 4).predict(frames)
    np.testing.assert_allclose(after[:, :3], before, atol=1e-4)
    assert (after.argmax(1) < 3).all()


def test_a_model_without_its_own_weights_is_named(tmp_path, capsys):
    store, rgb = Store.open_or_create(tmp_path / "store"), np.zeros((9, 9, 3), np.uint8)
    for name in "ab":
        store.add(name, files_of(record(), rgb, rgb[..., 0], CLASSES))
        store.label({name: encode_ids(rgb[..., 0], CLASSES)})
    lone = shutil.copy(DEFAULT_MODEL, tmp_path / "lone.onnx")
    assert cali("finetune", store.root, "--model", lone, "--out", tmp_path / "new.onnx") == 2
    assert "lone.safetensors is missing" in capsys.readouterr().err
