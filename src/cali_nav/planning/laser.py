"""A ground scan as a lidar at the body's centre would report it."""

import numpy as np

from cali_nav.geometry.arrays import Floats
from cali_nav.geometry.pose import Pose
from cali_nav.planning.ground_scan import BEARING_STEP, UNSURE, GroundScan


def laser_ranges(scan: GroundScan, body: Pose) -> Floats:
    """One for each of the scan's bearings, with REP 117's meanings: infinite where the ground is
    free as far as `scan.trusted_sight`, minus infinity where an obstacle is too near to be placed,
    and NaN where nothing can be told."""
    clear = (scan.ground >= 0).any(axis=1) & ~(scan.ground == UNSURE).any(axis=1)
    ranges = np.where(clear & (scan.hits > scan.trusted_sight), np.inf, np.nan).astype(np.float32)
    ranges[scan.blocked_at_foot] = -np.inf
    rays = np.isfinite(scan.hits) & ~scan.blocked_at_foot
    ahead, left = body.to_local(scan.points(rays, scan.hits[rays])).T
    beams = np.rint((np.arctan2(left, ahead) - scan.bearings[0]) / BEARING_STEP).astype(int)
    distances = np.hypot(ahead, left)
    kept = (beams >= 0) & (beams < len(ranges)) & (distances <= scan.trusted_sight)
    np.fmin.at(ranges, beams[kept], distances[kept])
    return ranges
