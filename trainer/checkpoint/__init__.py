"""A scorer's folder and its manifest."""
