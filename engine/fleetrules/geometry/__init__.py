"""Cells, places and shapes, and what lies next to what."""
