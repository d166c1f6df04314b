"""Solves a puzzle step by step as a person does, to grade it and to explain it."""
