"""Matches: games that the server keeps, so that neither side can see the other's fleet."""
