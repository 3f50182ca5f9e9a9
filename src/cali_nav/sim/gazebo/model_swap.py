"""What `ros2 param set /segmenter model FILE` does, for a simulated mission."""

from pathlib import Path

from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.parameter_client import AsyncParameterClient
from rclpy.task import Future

from cali_nav.errors import InputError


class ModelSwap:
    def __init__(self, node: Node, model: Path) -> None:
        self._segmenter, self._model = AsyncParameterClient(node, "segmenter"), model.absolute()
        self._reply: Future | None = None

    def advance(self) -> bool:
        """True once the segmenter runs the new model."""
        if self._reply is None and self._segmenter.services_are_ready():
            self._reply = self._segmenter.set_parameters(
                [Parameter("model", value=str(self._model))]
            )
        if self._reply is None or not self._reply.done():
            return False
        if not (result := self._reply.result().results[0]).successful:
            raise InputError(f"The segmenter refused the new model: {result.reason}")
        return True
