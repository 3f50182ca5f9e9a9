"""Writes a network as a model file, with its trainable weights beside it, and reads those back."""

import copy
import logging
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import safetensors.torch
import torch

from cali_nav.declarations import validate
from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels
from cali_nav.learning.networks.network import Network
from cali_nav.learning.recipe import Architecture
from cali_nav.perception.cost_image import drivable
from cali_nav.perception.model import Model
from cali_nav.perception.model_file import INPUT, METADATA_KEY, OUTPUT, ModelInfo

TOLERANCE = 1e-3
"""Largest difference between torch's logits and ONNX Runtime's, as a share of their range."""


def export(
    network: Network, info: ModelInfo, images: Pixels, path: Path, caution: float = 0
) -> None:
    """The export is checked on `images`: one picture of the input size, as a batch."""
    network = copy.deepcopy(network).cpu().eval()
    network.shift_logits(-caution * drivable(info.classes))
    metadata = {METADATA_KEY: info.model_dump_json()}
    # Written aside and then moved, so that a failure leaves an older model whole.
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        model, weights = Path(folder) / "model.onnx", Path(folder) / "weights"
        state = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
        weights.write_bytes(safetensors.torch.save(state, metadata))
        _write_onnx(network, torch.from_numpy(images), metadata, model)
        (found,) = onnxruntime.InferenceSession(model).run(None, {INPUT: images})
        if not _agree(found, network.predict(images)):
            raise InputError("The exported model's scores are not the network's, or not finite.")
        weights.replace(path.with_suffix(".safetensors"))
        model.replace(path)


def load_trainable(path: Path) -> tuple[Model, Network]:
    """The model file `path`, and the network that it was exported from."""
    model, weights = Model(path), path.with_suffix(".safetensors")
    if not weights.is_file():
        raise InputError(f"{weights} is missing. Training needs it beside {path.name}.")
    architecture = validate(Architecture, model.info.origin.get("network"), path)
    network = Network(architecture, len(model.info.classes), pretrained=False)
    try:
        network.load_state_dict(safetensors.torch.load_file(weights))
    except (safetensors.SafetensorError, RuntimeError):
        raise InputError(f"{weights} does not hold the weights of {path.name}.") from None
    width, height = model.input_size
    noise = np.random.default_rng(0).integers(256, size=(height, width, 3), dtype=np.uint8)
    if not _agree(model.predict(noise).logits, network.predict(noise[None])[0]):
        raise InputError(f"{weights} holds the weights of another model than {path.name}.")
    return model, network


def _agree(found: np.ndarray, expected: np.ndarray) -> bool:
    return bool(np.abs(found - expected).max() <= TOLERANCE * np.ptp(expected))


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
