"""Choosing, storing and exchanging hard samples."""
