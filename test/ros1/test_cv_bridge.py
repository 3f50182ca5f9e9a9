import pickle
import subprocess
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from cali_nav.perception.decoding import decode

CHANNELS = {"rgb8": 3, "bgr8": 3, "rgba8": 4, "bgra8": 4, "yuv422": 2, "rgb16": 6}
CHANNELS |= {f"bayer_{order}8": 1 for order in ("rggb", "bggr", "gbrg", "grbg")}
ORACLE = """
import pickle, sys
from cv_bridge import CvBridge
from sensor_msgs.msg import CompressedImage, Image
bridge, results = CvBridge(), []
for fields in pickle.load(sys.stdin.buffer):
    if "encoding" in fields:
        results.append(bridge.imgmsg_to_cv2(Image(**fields), "rgb8").tolist())
    else:
        results.append(bridge.compressed_imgmsg_to_cv2(CompressedImage(**fields), "rgb8").tolist())
pickle.dump(results, sys.stdout.buffer)
"""


def test_decoding_agrees_with_debians_cv_bridge(ros1):
    rng = np.random.default_rng(0)
    sizes = {"width": 12, "height": 8, "is_bigendian": 0}
    messages = [
        {"encoding": name, "step": 12 * depth, "data": rng.bytes(8 * 12 * depth), **sizes}
        for name, depth in CHANNELS.items()
    ]
    noise = rng.integers(256, size=(8, 12, 3), dtype=np.uint8)
    messages += [
        {"format": k, "data": cv2.imencode(f".{k}", noise)[1].tobytes()} for k in ("jpeg", "png")
    ]
    output = subprocess.check_output([ros1, "-c", ORACLE], input=pickle.dumps(messages), env={})
    for fields, expected in zip(messages, pickle.loads(output), strict=True):
        found = decode(SimpleNamespace(**fields)).astype(int)
        assert found == pytest.approx(np.array(expected), abs=1), fields.get("encoding")
