"""Scales, marked examples and measures of agreement."""
