"""Devices, inference engines, caches, workspaces and the notebook runner."""
