"""Writes a network as a model file, with its trainable weights beside it."""

import logging
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import safetensors.torch
import torch

from cali_nav.geometry.arrays import Pixels
from cali_nav.learning.network import Network
from cali_nav.perception.model_file import INPUT, METADATA_KEY, OUTPUT, ModelInfo

TOLERANCE = 1e-3
"""Largest difference between torch's logits and ONNX Runtime's, as a share of their range."""


def export(network: Network, info: ModelInfo, example: Pixels, path: Path) -> None:
    """`example` is a picture of the model's input size, on which the export is checked."""
    metadata = {METADATA_KEY: info.model_dump_json()}
    images = torch.from_numpy(example[None])
    # Written aside and then moved, so that a failure leaves an older model whole.
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        model, weights = Path(folder) / "model.onnx", Path(folder) / "weights"
        state = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
        weights.write_bytes(safetensors.torch.save(state, metadata))
        _write_onnx(network, images, metadata, model)
        with torch.no_grad():
            expected = network(images).numpy()
        (found,) = onnxruntime.InferenceSession(model).run(None, {INPUT: example[None]})
        np.testing.assert_allclose(found, expected, atol=TOLERANCE * np.ptp(expected))
        weights.replace(path.with_suffix(".safetensors"))
        model.replace(path)


def _write_onnx(
    network: Network, images: torch.Tensor, metadata: dict[str, str], path: Path
) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(
            network, (images,), input_names=[INPUT], output_names=[OUTPUT], verbose=False
        )
    assert program is not None
    # The exporter notes a stack trace on each node, with the paths of this machine.
    for node in program.model.graph:
        node.metadata_props.clear()
    program.model.graph.metadata_props.clear()
    program.model.metadata_props.update(metadata)
    program.save(path, external_data=False)
