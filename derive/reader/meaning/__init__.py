"""From trees to expressions with shapes, under what the note has said so far."""
