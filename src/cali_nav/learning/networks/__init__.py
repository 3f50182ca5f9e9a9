"""Segmentation networks and the domain discriminator."""
