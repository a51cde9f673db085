"""The database: the only SQL in the application."""

# Undo and the migrations cover the tables of every module that is imported here.
from aesdesk.store import points, second_marking, sharing, tables  # noqa: F401
