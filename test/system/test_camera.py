import subprocess
import sys

from geometry_msgs.msg import TwistStamped
from std_msgs.msg import Header

from cali_nav.declarations import write_yaml
from cali_nav.geometry.lens import Lens
from cali_nav.nodes import messages, topics
from cali_nav.perception.calibration import save_calibration
from cali_nav.robot import load_robot
from support.rig import stack_on_rig


def test_an_uncalibrated_camera_stops_it_until_a_file_is_given(rig, rosbot, tmp_path):
    rig.get_going()
    lens = Lens.ideal(640, 480, rosbot.camera.field_of_view)
    info = messages.to_camera_info(lens, Header())
    info.k[0] = 0
    rig.publish(topics.CAMERA_INFO, info)
    rig.wait_for_status("fx = 0", "calibration_file")
    rig.wait_until_stopped()
    assert "absent.yaml" in rig.set("local_planner", "calibration_file", "absent.yaml").reason
    save_calibration(lens, tmp_path / "lens.yaml")
    assert rig.set("local_planner", "calibration_file", str(tmp_path / "lens.yaml")).successful
    rig.wait_until_driving()


def test_a_best_effort_camera_is_received_and_its_silence_gets_a_remedy(rig):
    rig.sends_frames = False
    rig.spin(0.2)
    rig.replace_publisher(topics.IMAGE._replace(qos=topics.NEWEST_LOSSY))
    rig.sends_frames = True
    rig.get_going()
    rig.sends_frames = False
    rig.wait_for_status("nothing is arriving", "fastdds.xml")


def test_cuda_that_is_absent_fails_to_configure_and_never_becomes_the_cpu(colour_model):
    with stack_on_rig(colour_model, provider="cuda") as rig:
        assert rig.state_of("segmenter") == "unconfigured"
        assert rig.state_of("local_planner") == "active"
        rig.arm()
        rig.wait_for_status("onnxruntime-gpu")
        assert not rig.heard["cost_image"]


def test_a_stamped_base_is_driven_and_the_doctor_notices_the_other_type(colour_model, tmp_path):
    profile = load_robot("generic").changed({"stamped_commands": True})
    write_yaml(mine := tmp_path / "mine.yaml", profile.model_dump(mode="json"))
    with stack_on_rig(colour_model, robot=str(mine)) as rig:
        doctor = [sys.executable, "-m", "cali_nav.cli", "doctor", "--robot", mine, "--only", "base"]
        findings = subprocess.run(doctor, capture_output=True, text=True)
        assert findings.returncode == 1
        assert "stamped_commands: false" in findings.stdout
        (plain,) = (s for s in rig.node.subscriptions if s.topic_name == "/cmd_vel")
        rig.node.destroy_subscription(plain)
        rig.node.create_subscription(TwistStamped, "cmd_vel", lambda m: plain.callback(m.twist), 10)
        rig.get_going()
