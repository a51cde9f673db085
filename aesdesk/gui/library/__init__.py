"""The scorer library."""
