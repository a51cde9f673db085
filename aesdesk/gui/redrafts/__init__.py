"""A redraft beside the draft before it."""
