"""A real ONNX model whose right answer is known: it labels each pixel by its nearest colour."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from cali_nav.perception.classes import CLASSES, colours_for
from cali_nav.perception.model_file import METADATA_KEY, ModelInfo

PALETTE = np.array(colours_for(CLASSES), np.uint8)


def write_colour_model(path, classes=CLASSES, colours=None):
    colours = colours or colours_for(classes)
    centres = np.array(colours, np.float32)
    constants = {
        "weights": (2 * centres / 500)[:, :, None, None],
        "biases": -(centres**2).sum(axis=1) / 500,
    }
    nodes = [
        helper.make_node("Cast", ["image"], ["floats"], to=TensorProto.FLOAT),
        helper.make_node("Transpose", ["floats"], ["planes"], perm=[0, 3, 1, 2]),
        helper.make_node(
            "AveragePool", ["planes"], ["coarse"], kernel_shape=[2, 2], strides=[2, 2]
        ),
        helper.make_node("Conv", ["coarse", "weights", "biases"], ["logits"]),
    ]
    graph = helper.make_graph(
        nodes,
        "colours",
        [helper.make_tensor_value_info("image", TensorProto.UINT8, [1, 240, 320, 3])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, len(classes), 120, 160])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    info = ModelInfo(classes=classes, colours=colours, origin={})
    helper.set_model_props(model, {METADATA_KEY: info.model_dump_json()})
    onnx.save(model, path)
    return path
