"""The facade that the package exports."""
