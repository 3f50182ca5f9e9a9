"""Lines through points: trails, routes and tracks."""

import numpy as np

from cali_nav.geometry.arrays import Floats


def arc_lengths(line: Floats) -> Floats:
    """Distance along `line` (N, 2) to each of its points."""
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])


class Polyline:
    """A line (N, 2) that is measured once, to be walked along many times."""

    def __init__(self, points: Floats) -> None:
        self.points, self.lengths = points, arc_lengths(points)
        self._complex = points[:, 0] + 1j * points[:, 1]

    def at(self, distances: Floats | float) -> Floats:
        """The points at `distances` along it; its end for distances past that."""
        found = np.interp(distances, self.lengths, self._complex)
        return np.asarray(found)[..., None].view(np.float64)


def points_along(line: Floats, distances: Floats) -> Floats:
    return Polyline(line).at(distances)


def distance_to_segments(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """Distance from each point (N, 2) to each segment, as (N, segments)."""
    spans = ends - starts
    offsets = points[:, None] - starts
    shares = (offsets * spans).sum(-1) / np.maximum((spans**2).sum(-1), 1e-12)
    return np.linalg.norm(offsets - shares.clip(0, 1)[..., None] * spans, axis=-1)


def distance_to_line(points: Floats, line: Floats) -> Floats:
    return distance_to_segments(points, line[:-1], line[1:]).min(axis=1)
