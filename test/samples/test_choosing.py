import cv2
import numpy as np
import pytest

from cali_nav.perception.classes import WATER
from cali_nav.samples.choosing import Chooser, choose
from cali_nav.samples.recorder import Recorder
from cali_nav.samples.scoring import impression_of, scores_of
from cali_nav.samples.settings import RecorderSettings
from cali_nav.samples.store import Store
from support.samples import LABELS, picture, sighting


def impression(place, doubt, rows=slice(None), labels=LABELS, blur=0):
    entropy = np.zeros((60, 80), np.uint8)
    entropy[rows] = 255 * doubt
    rgb = cv2.GaussianBlur(picture(place), (0, 0), blur) if blur else picture(place)
    return impression_of(rgb, labels, entropy, 6)


def test_the_papers_score_is_the_plain_mean_and_ours_weighs_the_ground_ahead():
    canopy, ground = (impression(0, 0.6, rows) for rows in (slice(0, 20), slice(40, 60)))
    assert scores_of([canopy, ground], "entropy") == pytest.approx([0.2, 0.2], abs=0.005)
    above, ahead = scores_of([canopy, ground], "default")
    assert ahead > 2 * above


def test_a_rare_class_and_confident_patchwork_raise_the_score():
    rare, patchy = LABELS.copy(), LABELS.copy()
    rare[40:], patchy[40:, ::4] = WATER, 1
    usual = [impression(0, 0.3)] * 30
    *_, plain, of_rare, of_patchy = scores_of(
        [*usual, impression(0, 0.3, labels=rare), impression(0, 0.3, labels=patchy)], "default"
    )
    assert min(of_rare, of_patchy) > 1.15 * plain


def test_duplicates_and_blur_are_skipped_unless_the_papers_score_is_asked_for():
    frames = [impression(place, 0.1 + place / 50) for place in range(10)]
    frames += [impression(20, 0.9)] * 3 + [impression(21, 1.0, blur=4)]
    assert sorted(choose(frames, 4, "entropy")) == [10, 11, 12, 13]
    *others, one_of_the_three = sorted(choose(frames, 4, "default"))
    assert (others, one_of_the_three in (10, 11, 12)) == ([7, 8, 9], True)
    assert len(choose(frames, 14, "default")) == 11


@pytest.mark.parametrize("score", ["default", "entropy"])
@pytest.mark.parametrize("seed", range(2))
def test_online_about_the_share_is_kept_and_it_is_the_hard_frames(score, seed):
    doubts, chooser = np.random.default_rng(seed).random(250), Chooser()
    kept = [d for place, d in enumerate(doubts) if chooser.wants(impression(place, d), 0.1, score)]
    assert 12 <= len(kept) <= 38
    assert np.mean(kept) > 0.8


def test_a_robot_that_stands_before_something_confusing_saves_it_once(tmp_path):
    recorder = Recorder(RecorderSettings(store=str(tmp_path), share=0.2))
    for stamp in range(100):
        recorder.look(sighting(stamp, min(stamp, 20), 0.9 if stamp >= 20 else 0.2 - stamp / 200))
    assert [sample.record.stamp for sample in Store(tmp_path).samples()] == [20]


def test_the_seconds_before_a_takeover_are_saved_and_a_clock_set_back_overwrites_none(tmp_path):
    recorder = Recorder(RecorderSettings(store=str(tmp_path), share=0, history=1))
    for drive in range(2):
        for index in range(10):
            recorder.look(sighting(index / 2, 10 * drive + index, 0.1))
        recorder.save_history("takeover")
        recorder.save_history("emergency stop")
    records = [sample.record for sample in Store(tmp_path).samples()]
    assert [(r.reason, r.stamp) for r in records] == [("takeover", t) for t in (3.5, 4, 4.5)] * 2
    assert (records[0].pose, records[0].model) == ((1, 2, 0.5), "hash")
