"""The command line's use cases: files in and files out, with no database and no kept readings."""
