"""Figures, pages and output files."""
