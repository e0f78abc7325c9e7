"""Whether a link holds by what the note states: what changed, earlier equations, and other readings."""
