"""The database: the only SQL in the application."""

# Undo and the migrations cover the tables of every module that is imported here.
from aesdesk.store import tables  # noqa: F401
