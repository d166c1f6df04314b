"""Cells, labels, shapes and board files. Nothing here knows a rule."""
