"""Poses, the camera and the footprint, in metres and radians (REP 103)."""
