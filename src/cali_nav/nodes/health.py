"""Reading /diagnostics, which all namespaces share."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus


@dataclass(frozen=True)
class Health:
    ok: bool
    message: str
    figures: dict[str, str]


def healths_in(
    report: DiagnosticArray, namespace: str, from_anywhere: Collection[str] = ()
) -> Iterator[tuple[str, Health]]:
    """By the name of each node that is in `namespace`, or is one of `from_anywhere`."""
    for status in report.status:
        home, _, node = status.name.rpartition("/")
        if home == namespace.rstrip("/") or node in from_anywhere:
            figures = {pair.key: pair.value for pair in status.values}
            yield node, Health(status.level == DiagnosticStatus.OK, status.message, figures)
