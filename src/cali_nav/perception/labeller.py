"""The segmenter's work on each frame of a moving camera."""

from dataclasses import dataclass

from cali_nav.geometry.arrays import Pixels
from cali_nav.perception.model import Model
from cali_nav.perception.picture_watch import PictureWatch
from cali_nav.perception.prediction import Prediction
from cali_nav.perception.resizing import shrink
from cali_nav.perception.steadying import Steadier


@dataclass(frozen=True)
class Labelling:
    labels: Pixels
    confidence: Pixels
    picture_changed: bool
    unsteadied: Prediction

    def entropy(self) -> Pixels:
        """Of this frame alone: steadying would hide the model's doubt."""
        return self.unsteadied.entropy((self.labels.shape[1], self.labels.shape[0]))


class Labeller:
    def __init__(self, model: Model) -> None:
        self.model, self._steadier, self._watch = model, Steadier(), PictureWatch()

    def label(self, rgb: Pixels, steadying: float) -> Labelling:
        """Raises InputError for a picture that shows nothing."""
        small, size = shrink(rgb, self.model.input_size), self.model.label_size(rgb)
        changed, raw = self._watch.has_changed(small), self.model.predict(small)
        steady = self._steadier.steady(raw, steadying)
        return Labelling(steady.labels(size), steady.confidence(size), changed, raw)
