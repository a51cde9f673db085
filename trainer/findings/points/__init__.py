"""Meaning: which points of a mark scheme a text makes, and what it says against its source."""
