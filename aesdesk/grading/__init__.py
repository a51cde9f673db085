"""Plain rules and records. No Qt, SQL or torch."""
