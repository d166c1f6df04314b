"""Solving, grading and making Solitaire Battleships puzzles."""
