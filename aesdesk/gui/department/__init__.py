"""Sharing an assignment, second marking and pooling."""
