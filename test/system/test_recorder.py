import shutil

import pytest
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from cali_nav.datasets.pictures import read_ids, read_rgb
from cali_nav.geometry.pose import Velocity
from cali_nav.nodes import messages, topics
from cali_nav.perception.model import Model
from cali_nav.samples.store import Store
from support.driving import scene_with
from support.rig import stack_on_rig


@pytest.fixture
def recording(colour_model, tmp_path):
    scene = scene_with(trunks=[(1.5 + x, 0.7 * (-1) ** x, 0.15) for x in range(8)])
    with stack_on_rig(colour_model, scene, samples=tmp_path / "store") as rig:
        assert rig.set("hard_sample_recorder", "share", 0).successful
        rig.get_going()
        rig.spin(1.5)
        yield rig


def reasons(root):
    return {sample.record.reason for sample in Store(root).samples()}


@pytest.mark.parametrize(
    ("reason", "topic", "message"),
    [
        ("takeover", topics.TELEOP, messages.to_twist(Velocity(0, 0))),
        ("emergency stop", topics.E_STOP, Bool(data=True)),
    ],
    ids=["takeover", "emergency stop"],
)
def test_an_intervention_saves_what_the_robot_saw(
    recording, colour_model, tmp_path, reason, topic, message
):
    recording.tell(topic, message)
    recording.wait_for(lambda: reasons(tmp_path / "store") == {reason})
    sample, model = Store(tmp_path / "store").samples()[-1], Model(colour_model)
    assert sample.record.model == model.digest
    assert 0.1 < sample.record.pose[0] <= recording.base.pose.x
    again = model.predict(read_rgb(sample.folder / "image.jpg")).labels((320, 240))
    assert (again == read_ids(sample.folder / "prediction.png")).mean() > 0.97


def test_a_store_that_fails_is_reported_and_the_robot_drives_on(recording, tmp_path):
    def health():
        reports = (report.status[0] for report in reversed(recording.heard["/diagnostics"]))
        return next(status.message for status in reports if "recorder" in status.name)

    assert recording.call(Trigger, topics.SAVE_SAMPLE).success
    recording.wait_for(lambda: reasons(tmp_path / "store") == {"request"})
    shutil.rmtree(tmp_path / "store")
    recording.spin(1)
    recording.call(Trigger, topics.SAVE_SAMPLE)
    recording.wait_for(lambda: "could not be saved" in health())
    recording.wait_until_driving()
    assert recording.set("hard_sample_recorder", "store", str(tmp_path / "other")).successful
    assert recording.set("hard_sample_recorder", "share", 1).successful
    recording.wait_for(lambda: "hard" in reasons(tmp_path / "other") and health() == "active")
