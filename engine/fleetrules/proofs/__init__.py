"""What holds of a ruleset, and how two differ."""
