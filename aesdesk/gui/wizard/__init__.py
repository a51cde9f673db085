"""The wizard that teaches a scorer."""
