"""Scores, one family a module."""
