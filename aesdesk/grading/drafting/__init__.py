"""Comments drafted from what a piece shows. Each is a rule and a quotation: nothing is invented."""
