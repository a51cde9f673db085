"""The database: the only SQL in the application."""
