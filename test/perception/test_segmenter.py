import numpy as np
import onnx
import pytest

from cali_nav.errors import InputError
from cali_nav.perception.model import Model
from cali_nav.perception.picture_watch import PictureWatch
from cali_nav.perception.prediction import Prediction
from cali_nav.perception.scores import Tally
from cali_nav.perception.steadying import Steadier
from support.colour_model import PALETTE


@pytest.mark.parametrize("size", [(64, 48), (640, 480), (1920, 1080), (481, 853)])
def test_labels_come_at_any_size_in_the_right_places(colour_model, size):
    truth = np.zeros(size[::-1], np.uint8)
    truth[: size[1] // 3], truth[:, : size[0] // 4] = 5, 3
    assert (Model(colour_model).predict(PALETTE[truth]).labels(size) == truth).mean() > 0.97


def test_labels_confidence_and_entropy_have_their_textbook_values():
    logits = np.random.default_rng(0).normal(0, 3, (6, 9, 12)).astype(np.float32)
    logits[:, 0, 0], logits[:, 0, 1] = 0, (99, 0, 0, 0, 0, 0)
    prediction = Prediction(logits)
    assert (prediction.labels((12, 9)) == logits.argmax(axis=0)).all()
    assert prediction.entropy((12, 9))[0, :2].tolist() == [255, 0]
    assert prediction.confidence((12, 9))[0, :2] == pytest.approx([255 / 6, 255], abs=1)


def test_a_model_without_our_metadata_is_refused_by_its_path(colour_model, tmp_path):
    foreign = onnx.load(colour_model)
    del foreign.metadata_props[:]
    onnx.save(foreign, tmp_path / "foreign.onnx")
    with pytest.raises(InputError, match=r"foreign\.onnx.*class table"):
        Model(tmp_path / "foreign.onnx")


@pytest.mark.parametrize("fault", ["free size", "other input"])
def test_a_model_that_cannot_run_a_frame_is_refused_by_its_path(colour_model, tmp_path, fault):
    odd = onnx.load(colour_model)
    if fault == "free size":
        odd.graph.input[0].type.tensor_type.shape.dim[1].dim_param = "height"
    else:
        odd.graph.input[0].name = odd.graph.node[0].input[0] = "picture"
    onnx.save(odd, tmp_path / "odd.onnx")
    with pytest.raises(InputError, match=r"odd\.onnx fails"):
        Model(tmp_path / "odd.onnx")


def test_sensor_noise_is_not_a_change_of_view_but_a_shift_is():
    rng, watch = np.random.default_rng(0), PictureWatch()
    view = rng.integers(30, 220, (24, 32, 3)).repeat(20, 0).repeat(20, 1)
    frames = [view, view + rng.normal(0, 5, view.shape), np.roll(view, 6, axis=1)]
    assert [watch.has_changed(frame.astype(np.uint8)) for frame in frames] == [True, False, True]


def test_scores_match_a_count_by_hand():
    tally = Tally(("trail", "grass", "rock", "water"), np.array([True, True, False, False]))
    truth = np.array([[2, 2, 2, 255], [0, 0, 1, 2]], np.uint8)
    tally.add(truth, np.array([[2, 2, 2, 0], [0, 1, 1, 0]], np.uint8))
    scores = tally.scores()
    assert scores.iou == {"trail": 1 / 3, "grass": 1 / 2, "rock": 3 / 4, "water": None}
    assert scores.miou == pytest.approx(19 / 36)
    assert scores.drivable_iou == 3 / 4
    assert (scores.blocking_called_free, scores.blocking_called_free_lower_half) == (1 / 4, 1)


def test_steadying_holds_a_wavering_pixel_but_shows_a_clear_obstacle_in_its_first_frame():
    def labels_with(lead):
        steadier, margins = Steadier(), (1.0, -0.5, 0.5, -0.5, 0.5, -3.0)
        frames = [
            Prediction(np.array([margin, 0], np.float32).reshape(2, 1, 1)) for margin in margins
        ]
        return [steadier.steady(frame, lead).labels((1, 1)).item() for frame in frames]

    assert labels_with(0) == [0, 1, 0, 1, 0, 1]
    assert labels_with(2) == [0, 0, 0, 0, 0, 1]


def test_flicker_counts_only_changes_that_are_taken_back():
    tally = Tally(("trail", "rock"), np.array([True, False]), in_sequence=True)
    for frame in ([0, 0, 0, 1], [1, 1, 0, 1], [0, 1, 0, 1]):
        labels = np.array(frame, np.uint8).reshape(2, 2)
        tally.add(labels, labels)
    assert tally.scores().flicker == 1 / 4
