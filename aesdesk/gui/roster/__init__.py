"""A class's pupils."""
