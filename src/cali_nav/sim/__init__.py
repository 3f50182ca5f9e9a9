"""Scenes, and the engines that run missions in them."""
