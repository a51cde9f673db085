"""Everything about models: reading texts, scoring them, and learning from marks."""
