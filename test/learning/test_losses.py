import math

import numpy as np
import pytest
import torch

from cali_nav.learning import losses


def logits_of(*probabilities):
    return torch.tensor(probabilities).log().view(1, -1, 1, 1)


def test_coverage_is_the_share_of_each_cell_and_leaves_unlabelled_pixels_out():
    labels = torch.tensor([[[0, 0, 1, 255], [0, 2, 255, 255]]], dtype=torch.uint8)
    shares = losses.coverage(labels, torch.zeros(1, 3, 1, 2))
    assert shares[0, :, 0].T.tolist() == [[0.75, 0, 0.25], [0, 0.25, 0]]


def test_cross_entropy_and_focal_loss_match_values_by_hand():
    logits, shares = logits_of(0.75, 0.25), torch.full((1, 2, 1, 1), 0.5)
    weights = torch.tensor([1.0, 2.0])
    plain = -(math.log(0.75) + 2 * math.log(0.25)) / 2
    focal = -(0.25 * math.log(0.75) + 2 * 0.75 * math.log(0.25)) / 2
    assert losses.cross_entropy(logits, shares, weights).item() == pytest.approx(plain)
    assert losses.cross_entropy(logits, shares, weights, focus=1).item() == pytest.approx(focal)
    assert losses.cross_entropy(logits, 0 * shares, weights).item() == 0


def test_rare_classes_count_more_but_at_most_threefold():
    weights = losses.class_weights(torch.tensor([11.0, 1.0, 0.0]))
    assert weights.tolist() == pytest.approx([1, 2, 3])


def test_the_domain_loss_is_equations_16_and_17():
    says_source = torch.tensor([0.8, 0.5]).logit()
    on_source, on_target = -math.log(0.8 * 0.5) / 2, -math.log(0.2 * 0.5) / 2
    assert losses.domain_loss(says_source, True).item() == pytest.approx(on_source)
    assert losses.domain_loss(says_source, False).item() == pytest.approx(on_target)
    weighted = losses.domain_loss(says_source, True, torch.tensor([3.0, 1.0]))
    assert weighted.item() == pytest.approx(-(3 * math.log(0.8) + math.log(0.5)) / 4)


def test_discrepancy_is_equation_18():
    found = losses.discrepancy(logits_of(0.7, 0.2, 0.1), logits_of(0.3, 0.5, 0.2))
    assert found.item() == pytest.approx((0.4 + 0.3 + 0.1) / 3)


def test_weight_similarity_is_equation_19():
    first = [torch.tensor([[1.0, 2.0]]), torch.tensor([2.0])]
    second = [torch.tensor([[0.0, 3.0]]), torch.tensor([4.0])]
    assert losses.weight_similarity(first, second).item() == pytest.approx(14 / (3 * 5))


def conditional_log_determinant(true, found):
    """From the joint covariance: det Σ(Y|P) = det Σ(Y,P) / det Σ(P)."""

    def points(plane):
        pooled = plane.reshape(len(plane) // 2, 2, -1, 2).mean(axis=(1, 3))
        return np.lib.stride_tricks.sliding_window_view(pooled, (3, 3)).reshape(-1, 9)

    both = np.hstack([points(true), points(found)])
    joint = np.cov(both.T, ddof=0) * len(both) + losses.RMI_RIDGE * np.eye(18)
    return np.linalg.slogdet(joint)[1] - np.linalg.slogdet(joint[9:, 9:])[1]


@pytest.mark.parametrize("seed", range(3))
def test_region_mutual_information_matches_the_bound_worked_out_another_way(seed):
    rng = np.random.default_rng(seed)
    found = rng.dirichlet([1, 1, 1], (16, 20)).transpose(2, 0, 1)
    true = np.eye(3)[rng.integers(3, size=(16, 20))].transpose(2, 0, 1)
    expected = np.mean(list(map(conditional_log_determinant, true, found))) / (2 * 9)
    logits, shares = torch.tensor(np.log(found))[None], torch.tensor(true).float()[None]
    rmi = losses.region_mutual_information(logits, shares).item()
    assert rmi == pytest.approx(expected, abs=1e-5)
    focal = np.mean(-(true * (1 - found) * np.log(found)).sum(axis=0))
    both = losses.focal_rmi(logits, shares, torch.ones(3)).item()
    assert both == pytest.approx(0.75 * focal + 0.25 * expected, abs=1e-5)


@pytest.mark.parametrize("label", [1, 255])
@pytest.mark.parametrize("scale", [0, 1, 1000])
def test_a_crop_with_one_class_or_none_has_a_finite_loss_and_gradients(label, scale):
    torch.manual_seed(0)
    logits = (scale * torch.randn(2, 3, 8, 8)).requires_grad_()
    shares = losses.coverage(torch.full((2, 32, 32), label, dtype=torch.uint8), logits)
    loss = losses.focal_rmi(logits, shares, torch.ones(3))
    loss.backward()
    assert loss.isfinite()
    assert logits.grad.isfinite().all()
    assert label != 255 or not logits.grad.any()
