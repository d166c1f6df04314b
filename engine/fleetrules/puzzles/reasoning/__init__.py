"""Solving a puzzle as a person does, to grade it and to explain it."""
