"""Fine-tuning: recipes over one training loop."""
