"""Boards drawn for people."""
