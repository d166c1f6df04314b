"""Questions about rulesets, answered with the engines."""
