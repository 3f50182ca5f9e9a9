"""Lines through points: trails, routes and tracks."""

import numpy as np

from cali_nav.geometry.arrays import Floats


def arc_lengths(line: Floats) -> Floats:
    """Distance along `line` (N, 2) to each of its points."""
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])


def points_along(line: Floats, distances: Floats) -> Floats:
    """The points at `distances` along `line`; its end for distances past that."""
    along = arc_lengths(line)
    return np.stack([np.interp(distances, along, axis) for axis in line.T], axis=-1)


def distance_to_segments(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """Distance from each point (N, 2) to each segment, as (N, segments)."""
    spans = ends - starts
    offsets = points[:, None] - starts
    shares = (offsets * spans).sum(-1) / np.maximum((spans**2).sum(-1), 1e-12)
    return np.linalg.norm(offsets - shares.clip(0, 1)[..., None] * spans, axis=-1)


def distance_to_line(points: Floats, line: Floats) -> Floats:
    return distance_to_segments(points, line[:-1], line[1:]).min(axis=1)
