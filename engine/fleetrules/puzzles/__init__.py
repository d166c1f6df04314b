"""Solitaire Battleships."""
