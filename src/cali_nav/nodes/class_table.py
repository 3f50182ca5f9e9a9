"""The message that says what the ids in a label image mean."""

from dataclasses import dataclass

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue


@dataclass(frozen=True)
class ClassTable:
    classes: tuple[str, ...]
    model: str
    first_stamp: float
    """Label images from this stamp on use the table."""

    def to_message(self) -> DiagnosticStatus:
        values = [KeyValue(key=str(index), value=name) for index, name in enumerate(self.classes)]
        values.append(KeyValue(key="first_stamp", value=repr(self.first_stamp)))
        return DiagnosticStatus(name="classes", hardware_id=self.model, values=values)

    @classmethod
    def from_message(cls, message: DiagnosticStatus) -> "ClassTable":
        values = {pair.key: pair.value for pair in message.values}
        first_stamp = float(values.pop("first_stamp", 0))
        return cls(tuple(values.values()), message.hardware_id, first_stamp)
