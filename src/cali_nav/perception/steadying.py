"""Keeps labels from flickering between frames."""

from cali_nav.perception.prediction import Prediction


class Steadier:
    """Hysteresis: each pixel's classes start with a lead that the last frame earned them.

    Unlike an average over time it delays nothing that the model is sure of. An obstacle whose
    logit beats the ground's by more than the lead shows in its first frame.
    """

    def __init__(self) -> None:
        self._last: Prediction | None = None

    def steady(self, prediction: Prediction, lead: float) -> Prediction:
        if self._last is not None and lead:
            prediction = Prediction(prediction.logits + lead * self._last.probabilities)
        self._last = prediction
        return prediction
