"""Frozen rule objects: what a file says (syntax) and what it means (ruleset, terms)."""
