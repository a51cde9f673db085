"""The class's charts."""
