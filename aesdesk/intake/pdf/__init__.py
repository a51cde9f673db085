"""A PDF holds letters and where they are printed. These modules find the prose in them again."""
