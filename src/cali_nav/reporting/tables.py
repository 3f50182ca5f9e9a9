"""Tables that read well both in a terminal and on a page."""

from collections.abc import Sequence


def markdown_table(rows: Sequence[Sequence[str]], aligned: bool = True) -> str:
    """The first row holds the titles."""
    widths = [max(3, *map(len, column)) if aligned else 0 for column in zip(*rows, strict=True)]
    lines = [rows[0], ["-" * max(width, 3) for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
