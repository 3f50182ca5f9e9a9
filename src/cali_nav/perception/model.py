"""Runs an ONNX model on camera frames."""

import hashlib
from pathlib import Path

import numpy as np

from cali_nav.errors import InputError
from cali_nav.geometry.arrays import Pixels, Size
from cali_nav.perception.model_file import INPUT, OUTPUT, read_info
from cali_nav.perception.prediction import Prediction
from cali_nav.perception.providers import open_session, require
from cali_nav.perception.resizing import shrink
from cali_nav.perception.settings import Provider


class Model:
    """A model file, checked and warmed up."""

    def __init__(self, path: Path, threads: int = 2, provider: Provider = "cpu") -> None:
        require(provider)
        try:
            with path.open("rb") as file:
                self.digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
                # The very file that was hashed. Given bytes, ONNX Runtime would keep two copies.
                opened = Path(f"/proc/self/fd/{file.fileno()}")
                self._session = open_session(opened, self.digest, provider, threads)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"The model {path} cannot be read: {error.strerror}.") from None
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise InputError(
                f"{path} is not an ONNX model that runs on {provider}: {error}"
            ) from None
        self.provider = self._session.get_providers()[0]
        self.info = read_info(self._session.get_modelmeta().custom_metadata_map, path)
        try:
            _, height, width, _ = self._session.get_inputs()[0].shape
            self.input_size: Size = width, height
            given = len(self.predict(np.zeros((height, width, 3), np.uint8)).logits)
        except Exception as error:
            raise InputError(
                f"{path} fails on {provider} with one uint8 picture of a fixed size: {error}"
            ) from None
        if given != len(self.info.classes):
            raise InputError(f"{path} names {len(self.info.classes)} classes but scores {given}.")

    def predict(self, rgb: Pixels) -> Prediction:
        (logits,) = self._session.run([OUTPUT], {INPUT: shrink(rgb, self.input_size)[None]})
        return Prediction(logits[0])

    def label_size(self, rgb: Pixels) -> Size:
        """As fine as the model's input, in the frame's own proportions."""
        width = self.input_size[0]
        return width, max(1, round(width * rgb.shape[0] / rgb.shape[1]))
