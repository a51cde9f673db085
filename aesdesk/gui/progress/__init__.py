"""A class and its pupils over a term."""
