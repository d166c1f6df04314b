"""Engines that find, count and sample layouts. Each loads its library when first used."""
