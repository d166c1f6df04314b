"""Shots, the referee, game records and bots."""
