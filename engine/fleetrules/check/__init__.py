"""From a board to its layout or its violations. The authority for every other engine."""
