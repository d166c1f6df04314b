"""The geometry of boards: cells, their names and neighbours, and where shapes can lie.

It covers squares and hexagons, joined sides and outlines, and knows nothing of rule files. Read
topology.py first. It explains how a set of cells, called a *place*, is kept as one integer.
"""
