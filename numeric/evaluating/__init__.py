"""The value of a term at a batch of points: one rule for each operation."""
