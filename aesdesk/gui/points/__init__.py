"""Key points: editing them, looking for them, and ticking them."""
