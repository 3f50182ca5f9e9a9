import os
import random
import resource
import signal
import time

import numpy as np
import pytest

from cali_nav.datasets.pictures import read_ids, read_rgb
from cali_nav.errors import InputError
from cali_nav.perception.classes import CLASSES
from cali_nav.samples.labelled import split, split_by_stretches
from cali_nav.samples.recorder import Recorder
from cali_nav.samples.sample import IMAGE, PREDICTION, Sample, encode_ids
from cali_nav.samples.settings import RecorderSettings
from cali_nav.samples.store import Store
from support.samples import LABELS, contents, files, record, sighting, store_with

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def forked(work):
    if not (pid := os.fork()):
        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)
    return pid


def assert_whole(store):
    for sample in store.samples():
        assert read_rgb(sample.folder / IMAGE).shape == (60, 80, 3)
        assert (read_ids(sample.folder / PREDICTION) == LABELS).all()


def test_fifty_kills_in_the_middle_of_a_write_lose_nothing(tmp_path):
    root, finished, rng = tmp_path / "store", tmp_path / "finished", random.Random(0)

    def record_for_ever():
        recorder = Recorder(RecorderSettings(store=str(root), share=0))
        with finished.open("a", buffering=1) as log:
            for stamp in range(10**6):
                recorder.look(sighting(stamp, stamp, 0.5))
                print(recorder.save_latest(), file=log)

    finished.touch()
    mid_write = 0
    while mid_write < 50:
        logged, pid = finished.stat().st_size, forked(record_for_ever)
        file = root / "incoming/sample" / rng.choice(["", "image.jpg", "sample.json"])
        while finished.stat().st_size == logged or not file.exists():
            time.sleep(0.0001)
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        mid_write += (root / "incoming/sample").exists()
        assert set(finished.read_text().split()) <= set(Store(root).names())
        # So that the next kill is not judged by this one's leftovers.
        Store(root).mark_exported([])
    assert len(Store(root).names()) >= 50
    assert_whole(Store(root))


def test_a_disk_that_fills_up_mid_write_leaves_the_store_as_it_was(tmp_path):
    store = store_with(tmp_path, ["a", "b"])
    before, new = contents(tmp_path), files(7)

    def write_to_a_full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        with pytest.raises(OSError, match="too large"):
            store.add("c", new)
        with pytest.raises(OSError, match="too large"):
            store.label({"a": b"fits", "b": bytes(3000)})

    assert os.waitpid(forked(write_to_a_full_disk), 0)[1] == 0
    assert contents(tmp_path) == before
    assert store.add("c", new) == "c"


def test_the_quota_evicts_the_easiest_but_never_what_is_labelled_or_exported(tmp_path):
    store = Store.open_or_create(tmp_path)
    for place in range(5):
        store.add(str(place), files(place, score=place / 1000, model="older"))
    store.label({"0": encode_ids(LABELS, CLASSES)})
    store.mark_exported([store.sample("1")])
    assert not store.discard("0")
    recorder = Recorder(RecorderSettings(store=str(tmp_path), share=1))
    quota = (sum(map(len, contents(tmp_path).values())) + 2000) / 1e6
    recorder.settings = recorder.settings.model_copy(update={"quota": quota})
    recorder.look(sighting(0, 50, 0.1))
    assert [name for name in store.names() if len(name) == 1] == ["0", "1", "3", "4"]
    for stamp in range(1, 20):
        recorder.look(sighting(stamp, 50 + stamp, stamp / 20))
    assert sum(map(len, contents(tmp_path).values())) <= quota * 1e6
    assert [sample.record.stamp for sample in store.samples()] == [17, 18, 19, 0, 0]


def test_recording_evicting_and_labelling_can_go_on_at_once(tmp_path):
    store, labelled = store_with(tmp_path, ["first"]), set()

    def record_under_a_tight_quota():
        recorder = Recorder(RecorderSettings(store=str(tmp_path), share=1))
        recorder.settings = recorder.settings.model_copy(update={"quota": 0.3})
        for stamp in range(150):
            recorder.look(sighting(stamp, stamp, stamp / 150))

    pid = forked(record_under_a_tight_quota)
    while not (ended := os.waitpid(pid, os.WNOHANG))[0]:
        fresh = [sample for sample in store.samples() if not sample.is_exported]
        for sample in store.mark_exported(fresh[:1] if len(labelled) < 15 else []):
            store.label({sample.name: encode_ids(LABELS, CLASSES)})
            labelled.add(sample.name)
    assert ended[1] == 0
    assert {sample.name for sample in store.samples() if sample.is_labelled} == labelled
    assert_whole(store)


def test_no_sample_replaces_another_and_none_is_stored_twice(tmp_path):
    store = Store.open_or_create(tmp_path)
    names = [
        store.add(name, files(place))
        for name, place in [("a", 1), ("a", 2), ("a", 1), ("../b\n", 3)]
    ]
    assert names == ["a", "a-2", "a", "_b_"]


def test_a_folder_of_other_files_or_a_later_format_is_refused(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match="holds other files"):
        Store.open_or_create(tmp_path)
    (tmp_path / "store.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="has format 2"):
        Store(tmp_path)


@pytest.mark.parametrize("count", [2, 3, 9, 10, 11, 50, 97, 400])
def test_whole_stretches_are_held_out(count, tmp_path):
    stamps = np.random.default_rng(count).exponential(5, count).cumsum()
    samples = [Sample(tmp_path, record(stamp=stamp)) for stamp in stamps]
    learnt, held_out = split_by_stretches(samples)
    assert sorted(learnt + held_out, key=samples.index) == samples
    assert 0.06 <= len(held_out) / count <= 0.5
    assert (np.diff([samples.index(sample) for sample in held_out]) > 1).sum() <= 1


def test_what_the_old_model_learnt_and_the_only_sight_of_a_new_class_are_not_held_out(tmp_path):
    store = store_with(tmp_path, [f"{index:02}" for index in range(20)])
    store.label(
        {
            name: encode_ids(LABELS, (*CLASSES, "cone")[: 6 + (name == "17")])
            for name in store.names()
        }
    )
    learnt, held_out = split(store.samples(), CLASSES, already_learnt=store.names()[:10])
    assert ([sample.name for sample in held_out], len(learnt)) == (["12"], 19)


def test_a_damaged_record_is_named_and_hides_no_other_sample(tmp_path, capsys):
    store = store_with(tmp_path, "abc")
    (tmp_path / "samples/a/sample.json").unlink()
    (tmp_path / "samples/b/sample.json").write_text("{")
    assert [sample.name for sample in store.samples()] == ["c"]
    assert capsys.readouterr().err.count("sample.json") == 2
