"""Checking boards: whether one is valid, which layouts it may mean, and if none, why not.

Start with checker.py. Every layout that a search finds is checked here too.
"""
