"""Games between two sides who must not see each other's fleet, kept by the server."""
