"""Numbers, in float64 or at high precision, with their slopes."""
