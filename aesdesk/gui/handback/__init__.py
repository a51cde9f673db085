"""Handing results back."""
