"""From rule objects to placements and the four classes of condition that engines read."""
