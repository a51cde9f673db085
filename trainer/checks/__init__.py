"""Checks that tell the teacher which work needs their own eyes."""
