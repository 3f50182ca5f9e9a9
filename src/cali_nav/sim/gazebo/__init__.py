"""Worlds, the server and its transport."""
