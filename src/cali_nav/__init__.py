"""Drives a ground robot through a forest with one RGB camera."""
